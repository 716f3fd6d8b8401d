#pragma once

#include <functional>
#include <optional>

#include "agent/arena/game_record.h"
#include "agent/bots/bot.h"
#include "env/dice.h"

namespace stonezero {

// The bot of a game in the terminal, which also gives the hints.
struct Opponent {
  Bot bot;
  Budget budget;
  Budget hint_budget;
};

// A game that reads a person's moves and commands from standard input.
class TerminalGame {
 public:
  struct Setup {
    std::shared_ptr<const Game> game;
    State start;
    std::vector<bool> people;      // by seat; the bot has the rest
    bool seats_are_fixed = false;  // or a game that is opened brings its own
    uint64_t seed = 0;
    std::function<Opponent(const std::shared_ptr<const Game>&)> opponent_for;
  };

  explicit TerminalGame(Setup setup);

  // Takes up a recorded game, under its own rules. The default is the file's last.
  void open(const std::string& path, std::optional<int> number = {});

  void run();

 private:
  const State& state() const { return history_.back(); }
  Status status() const { return game_->status(state()); }
  std::string_view name(Player player) const { return game_->info().players[index(player)]; }

  bool is_persons(Status status) const { return !status.chance && people_[index(status.player)]; }

  void use(const std::shared_ptr<const Game>& game);
  bool obey(std::string_view line);  // false to leave
  bool is_move(const std::string& text) const;
  void push(Action legal_action);
  void go_back_to(size_t actions);
  void advance();
  void introduce() const;
  std::vector<std::string> last_turns_squares() const;
  void list_moves(bool all) const;
  void pick_or_object(const std::string& typed) const;
  void hint();
  void undo();
  void save(const std::string& path) const;

  Setup setup_;
  std::shared_ptr<const Game> game_;
  std::vector<State> history_;  // the start, and the position after each action
  std::vector<Action> actions_;
  Random random_;
  std::vector<bool> people_;
  std::vector<Dice> dice_;  // as they stand in each position of the history
  Opponent opponent_;
  std::unique_ptr<Agent> agent_;
};

}  // namespace stonezero
