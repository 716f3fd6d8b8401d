// Plays one game between two levels of a bot, as play.c does:  Play.exe GAME MODEL
using System;
using System.IO;
using StoneZero;

static class Program {
  static void Main(string[] arguments) {
    using (Game game = Game.Create(arguments[0]))
    using (Bot bot = Bot.Load(game, File.ReadAllBytes(arguments[1]))) {
      var dice = new Random();
      while (game.Result == Result.Unfinished) {
        string move = game.OutcomeDue ? game.Roll(dice) : null;
        bot.SetLevel(game.Player == 0 ? 4 : 1);
        if (move == null) bot.Start(game);
        while (move == null) move = bot.Think(4);  // a game would draw a frame each time
        Square to = game.Path(move).To;
        Console.WriteLine(to.Present == 1 ? $"{move} lands on {to.File},{to.Rank}" : move);
        game.Play(move);
      }
      for (int rank = game.Ranks - 1; rank >= 0; --rank) {
        for (int file = 0; file < game.Files; ++file) Console.Write(".123456"[game.Owner(file, rank) + 1]);
        Console.WriteLine();
      }
      Console.WriteLine(game.Ending);
      Console.WriteLine(game.Position);
    }
  }
}
