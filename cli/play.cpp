#include <unistd.h>

#include <iostream>
#include <random>

#include "agent/bots/levels.h"
#include "cli/command.h"
#include "cli/display.h"
#include "cli/inputs.h"
#include "core/lines.h"
#include "env/endless.h"

namespace stonezero {
namespace {

constexpr int64_t kFullStrengthMilliseconds = 1000;
constexpr size_t kMostMovesListed = 128;  // unasked; more would push the board off the screen
constexpr size_t kSampleMoves = 10;
constexpr std::string_view kHelp =
    "Type a move, or: hint, undo, moves, position, new, help, quit.\n";

struct PlayOptions {
  GameArgument game;
  BotArgument bot;
  BudgetArguments budget;
  std::string seat = "first";
  bool two_players = false;
  PositionArgument position;
  std::optional<int64_t> seed;

  void declare(Flags& flags) {
    game.declare(flags);
    bot.declare(flags);
    budget.declare(flags, std::to_string(kFullStrengthMilliseconds), /*with_level=*/true);
    const Flag own_seat = flags.text("--seat", seat, "SEAT", "Yours: first (the default) or second")
                              .one_of({"first", "second"});
    flags.toggle("--two-players", two_players, "Seat two people; the bot gives hints")
        .excludes(own_seat);
    position.declare(flags);
    declare_seed(flags, seed);
  }
};

class TerminalGame {
 public:
  explicit TerminalGame(const PlayOptions& options)
      : game_(options.game.load(options.bot.name)),
        history_{options.position.state(*game_)},
        hint_budget_(options.budget.limits(kFullStrengthMilliseconds)),
        budget_(hint_budget_),
        random_(options.seed ? *options.seed : std::random_device()()) {
    const Bot bot = options.bot.load(game_, options.budget);
    // The top level's playouts could take minutes on a large board.
    const bool by_time = !options.budget.level && lower(bot.name) == "mcts";
    if (!options.budget.nodes && !options.budget.movetime && !by_time)
      budget_ = level_budget(options.budget.level.value_or(kLevels));
    if (options.two_players && options.budget.level)
      hint_budget_ = budget_;  // it has nothing else to set
    if (!options.two_players)
      bot_seat_ = options.seat == "first" ? Player::kSecond : Player::kFirst;
    agent_ = bot.make_agent();
    agent_->new_game(random_.next());
  }

  void run() {
    std::cout << game_->info().title << ": ";
    if (bot_seat_) {
      std::cout << "you are " << name(other(*bot_seat_)) << ", the bot is " << name(*bot_seat_);
    } else {
      std::cout << name(Player::kFirst) << " against " << name(Player::kSecond);
    }
    std::cout << ".\n" << kHelp;
    advance();
    while (true) {
      try {
        std::cout << (status().over() ? "" : name(status().player)) << "> " << std::flush;
        std::string line;
        const bool ended = !read_line(std::cin, line);
        if (ended || isatty(STDIN_FILENO) == 0) std::cout << '\n';  // no echo ended the prompt
        if (ended || !obey(lower(trim(line)))) return;
      } catch (const InputError& error) {
        std::cout << error.what() << '\n' << kHelp;
      }
    }
  }

 private:
  const State& state() const { return history_.back(); }
  Status status() const { return game_->status(state()); }
  std::string_view name(Player player) const { return game_->info().players[index(player)]; }

  // False to leave.
  bool obey(const std::string& command) {
    if (is_move(command)) {  // first, in case a game has a move of one of these names
      play(command);
      return true;
    }
    if (command == "quit" || command == "exit" || command == "q") return false;
    if (command == "help" || command == "?") {
      std::cout << kHelp;
    } else if (command == "moves") {
      list_moves(/*all=*/true);
    } else if (command == "position") {
      std::cout << game_->text(state()) << '\n';
    } else if (command == "hint") {
      hint();
    } else if (command == "undo") {
      undo();
    } else if (command == "new") {
      history_.resize(1);
      advance();
    } else if (!command.empty()) {
      play(command);
    }
    return true;
  }

  bool is_move(const std::string& text) const {
    return std::ranges::count(game_->legal_moves(state()), text, lower) > 0;
  }

  void play(const std::string& move) {
    history_.push_back(game_->after(state(), game_->parse_move(state(), move)));
    advance();
  }

  // Lets the bot act until a person must, then shows where things stand.
  void advance() {
    while (!status().over() && status().player == bot_seat_) {
      check_not_endless(*game_, state(), history_.size() - 1);
      const Action action = agent_->think(state(), budget_).best();
      std::cout << name(status().player) << " plays " << game_->move_text(state(), action) << ".\n";
      history_.push_back(game_->after(state(), action));
    }
    std::cout << '\n' << board_picture(*game_, state()) << '\n';
    list_moves(/*all=*/false);
  }

  void list_moves(bool all) const {
    if (status().over()) {
      std::cout << "Game over: " << result_text(*game_, status().result)
                << ". Type new, undo or quit.\n";
      return;
    }
    std::vector<std::string> moves = game_->legal_moves(state());
    if (const size_t count = moves.size(); !all && count > kMostMovesListed) {
      moves.resize(kSampleMoves);
      moves.push_back(formatted("and {} more; type moves for them all.", count - kSampleMoves));
    }
    std::cout << wrap("Legal moves:", moves);
  }

  void hint() {
    if (status().over()) throw InputError("no hint: the game is over");
    const Analysis analysis = agent_->think(state(), hint_budget_);
    agent_->new_game(random_.next());  // or the bot would play on from this longer search
    const std::string verdict = verdict_text(*game_, state(), analysis);
    std::cout << "Hint: " << game_->move_text(state(), analysis.best())
              << (verdict.empty() ? "" : " (" + verdict + ")") << '\n';
  }

  // Back to the last position in which a person acted.
  void undo() {
    for (size_t size = history_.size() - 1; size > 0; --size) {
      if (game_->status(history_[size - 1]).player == bot_seat_) continue;
      history_.resize(size);
      advance();
      return;
    }
    throw InputError("nothing to undo");
  }

  std::shared_ptr<const Game> game_;
  std::vector<State> history_;
  Budget hint_budget_;
  Budget budget_;
  Random random_;
  std::optional<Player> bot_seat_;
  std::unique_ptr<Agent> agent_;
};

void run(const PlayOptions& options) { TerminalGame(options).run(); }

}  // namespace

Command play_command() {
  return make_command("play", "Play in the terminal, against a bot or another person", run);
}

}  // namespace stonezero
