// The part of stonezero.h that a simple game needs, through P/Invoke. Copy it, and add what you like.
using System;
using System.Runtime.InteropServices;

namespace StoneZero {

public enum Result {
  Unfinished, FirstWins, SecondWins, Draw, ThirdWins, FourthWins, FifthWins, SixthWins, SharedWin, Over
}

// These mirror the first fields of the C structs. Their text is copied at once, by Native.Text.
[StructLayout(LayoutKind.Sequential)]
struct NativeBoard {
  public IntPtr Title, FirstPlayer, SecondPlayer, Ending;
  public int Files, Ranks;
}

[StructLayout(LayoutKind.Sequential)]
struct NativeCell {
  public IntPtr Kind, Colour, Symbol, Marks;
  public int Content, Player;
}

[StructLayout(LayoutKind.Sequential)]
public struct Square {
  public int Present, File, Rank;
}

[StructLayout(LayoutKind.Sequential)]
public struct MovePath {
  internal IntPtr Kind;
  public Square From, Over, To;
}

public sealed class Game : SafeHandle {
  Game() : base(IntPtr.Zero, true) {}
  public override bool IsInvalid => handle == IntPtr.Zero;
  protected override bool ReleaseHandle() {
    Native.stonezero_game_free(handle);
    return true;
  }

  public static Game Create(string name, string rules = null) =>
      Native.Check(Native.stonezero_game_new(name, rules));

  NativeBoard Board => Native.Read<NativeBoard>(Native.stonezero_game_board(this));
  public int Files => Board.Files;
  public int Ranks => Board.Ranks;
  public string Ending => Native.Text(Board.Ending);
  public string Position => Native.Text(Native.stonezero_game_position(this));
  public int Player => Native.stonezero_game_player(this);
  public Result Result => (Result)Native.stonezero_game_result(this);

  // From 0, or -1 where no player has a stone.
  public int Owner(int file, int rank) =>
      Native.Read<NativeCell>(Native.stonezero_game_cell(this, file, rank)).Player;

  public string[] LegalMoves() {
    var moves = new string[Native.stonezero_game_move_count(this)];
    for (int i = 0; i < moves.Length; ++i) moves[i] = Native.Text(Native.stonezero_game_move(this, i));
    return moves;
  }

  // If so, the legal moves are outcomes of chance, and Roll draws one for Play.
  public bool OutcomeDue => Native.stonezero_game_outcome_due(this) == 1;
  public string Roll(Random dice) {
    double left = dice.NextDouble();
    int index = Native.stonezero_game_move_count(this) - 1;
    while (index > 0 && (left -= Native.stonezero_game_probability(this, index)) >= 0) --index;
    return Native.Text(Native.stonezero_game_move(this, index));
  }

  public MovePath Path(string move) => Native.Read<MovePath>(Native.stonezero_game_path(this, move));
  public void Play(string move) => Native.Check(Native.stonezero_game_play(this, move));
  public void Undo() => Native.Check(Native.stonezero_game_undo(this));
}

public sealed class Bot : SafeHandle {
  Bot() : base(IntPtr.Zero, true) {}
  public override bool IsInvalid => handle == IntPtr.Zero;
  protected override bool ReleaseHandle() {
    Native.stonezero_bot_free(handle);
    return true;
  }

  public static Bot Load(Game game, byte[] model) =>
      Native.Check(Native.stonezero_bot_from_bytes(game, model, (UIntPtr)model.Length));

  public void SetLevel(int level) => Native.Check(Native.stonezero_bot_set_level(this, level));
  public void Start(Game game) => Native.Check(Native.stonezero_bot_start(this, game));

  // Call it in each frame after Start. It gives null until the move is chosen.
  public string Think(int milliseconds) {
    if (Native.Check(Native.stonezero_bot_think(this, milliseconds)) == 1) return null;
    return Native.Text(Native.Read<IntPtr>(Native.stonezero_bot_analysis(this)));
  }
}

static class Native {
  const string Library = "stonezero";  // "@rpath/stonezero.framework/stonezero" on iOS
  const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

#if GODOT
  // Godot loads this assembly from memory, and so does not look for a library beside it.
  static Native() => NativeLibrary.SetDllImportResolver(typeof(Native).Assembly, (name, _, _) => {
    if (name != Library) return IntPtr.Zero;
    string folder = Godot.OS.HasFeature("editor") ? Godot.ProjectSettings.GlobalizePath("res://")
                                                  : System.IO.Path.GetDirectoryName(Godot.OS.GetExecutablePath());
    string file = OperatingSystem.IsWindows() ? "stonezero.dll"
                  : OperatingSystem.IsMacOS() ? "libstonezero.dylib" : "libstonezero.so";
    return NativeLibrary.Load(System.IO.Path.Combine(folder, file));
  });
#endif

  static Exception Failure() => new InvalidOperationException(Text(stonezero_error()));
  public static int Check(int status) => status < 0 ? throw Failure() : status;
  public static T Check<T>(T made) where T : SafeHandle => made.IsInvalid ? throw Failure() : made;
  public static T Read<T>(IntPtr at) => at == IntPtr.Zero ? throw Failure() : Marshal.PtrToStructure<T>(at);
  // The library owns its text, so no function may be declared to return a string, which would free it.
  public static string Text(IntPtr at) => at == IntPtr.Zero ? throw Failure() : Marshal.PtrToStringUTF8(at);

  [DllImport(Library)] static extern IntPtr stonezero_error();
  [DllImport(Library)] public static extern Game stonezero_game_new([MarshalAs(Utf8)] string name, [MarshalAs(Utf8)] string rules);
  [DllImport(Library)] public static extern void stonezero_game_free(IntPtr game);
  [DllImport(Library)] public static extern int stonezero_game_play(Game game, [MarshalAs(Utf8)] string move);
  [DllImport(Library)] public static extern int stonezero_game_undo(Game game);
  [DllImport(Library)] public static extern IntPtr stonezero_game_position(Game game);
  [DllImport(Library)] public static extern int stonezero_game_player(Game game);
  [DllImport(Library)] public static extern int stonezero_game_result(Game game);
  [DllImport(Library)] public static extern int stonezero_game_move_count(Game game);
  [DllImport(Library)] public static extern IntPtr stonezero_game_move(Game game, int index);
  [DllImport(Library)] public static extern int stonezero_game_outcome_due(Game game);
  [DllImport(Library)] public static extern double stonezero_game_probability(Game game, int index);
  [DllImport(Library)] public static extern IntPtr stonezero_game_board(Game game);
  [DllImport(Library)] public static extern IntPtr stonezero_game_cell(Game game, int file, int rank);
  [DllImport(Library)] public static extern IntPtr stonezero_game_path(Game game, [MarshalAs(Utf8)] string move);
  [DllImport(Library)] public static extern Bot stonezero_bot_from_bytes(Game game, byte[] bytes, UIntPtr size);
  [DllImport(Library)] public static extern void stonezero_bot_free(IntPtr bot);
  [DllImport(Library)] public static extern int stonezero_bot_set_level(Bot bot, int level);
  [DllImport(Library)] public static extern int stonezero_bot_start(Bot bot, Game game);
  [DllImport(Library)] public static extern int stonezero_bot_think(Bot bot, int milliseconds);
  [DllImport(Library)] public static extern IntPtr stonezero_bot_analysis(Bot bot);
}

}
