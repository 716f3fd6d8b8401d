// Short exhaustive searches for a forced win. They are exact where a tree search only samples.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <unordered_map>

#include "env/game.h"

namespace stonezero {

// Whether one player can force a win, from any number of positions.
class ForcedWins {
 public:
  // `spent` is told how many positions have been looked at, and says whether that is enough.
  ForcedWins(const Game& game, Player winner, std::function<bool(int64_t)> spent)
      : game_(&game), winner_(winner), spent_(std::move(spent)) {}

  // True is always a proof. False is one too, unless the search has given up.
  bool within(const State& state, int actions);
  bool gave_up() const { return gave_up_; }

  // By the end of the winner's next turn, or of this one if it is to move.
  bool by_next_turn(const State& state) { return by_turn_end(state, false); }

 private:
  struct Hash {
    size_t operator()(const State& state) const;
  };
  // Bounds on the number of actions that a win needs.
  struct Distance {
    int over = 0;
    int at_most = std::numeric_limits<int>::max();
  };

  bool search(const State& state, bool winners_turn, int actions);
  bool by_turn_end(const State& state, bool turn_begun);
  States successors(const State& state);

  const Game* game_;
  Player winner_;
  std::function<bool(int64_t)> spent_;
  std::unordered_map<State, Distance, Hash> known_;
  int64_t positions_ = 0;
  bool gave_up_ = false;
};

struct QuickWin {
  Action action;
  int actions;  // until the game ends, against the best defence
};

// The mover's quickest forced win of at most `longest` actions. It gives up after a thousand
// positions, but never misses a win at once.
std::optional<QuickWin> quick_win(const Game& game, const State& state, int longest);

}  // namespace stonezero
