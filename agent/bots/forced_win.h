// Short exhaustive searches for a forced win. They are exact where a tree search only samples.
#pragma once

#include <functional>
#include <limits>
#include <unordered_map>
#include <vector>

#include "env/game.h"

namespace stonezero {

// Enough for every move and reply on a 19x19 board. A game with wider or longer turns is seen only
// in part.
constexpr int64_t kMostTurnPositions = 150'000;

// Whether one player can force a win, from any number of positions.
class ForcedWins {
 public:
  // `spent` is told how many positions have been looked at, and says whether that is enough. A
  // large state counts as several.
  ForcedWins(const Game& game, Player winner, std::function<bool(int64_t)> spent)
      : game_(&game), winner_(winner), spent_(std::move(spent)) {}

  // True is always a proof. False is one too, unless the search has given up.
  bool within(StateRef state, int actions);
  bool gave_up() const { return gave_up_; }

  // The quickest win against the longest defence, where `within` has shown that it takes exactly so
  // many actions. It goes over that search again, and does not ask `spent`.
  std::vector<Action> line(State state, int actions);

  // By the end of the winner's next turn, or of this one if it is to move. It does not ask `spent`:
  // false is a proof until all calls together have looked at kMostTurnPositions.
  bool by_next_turn(StateRef state) { return by_turn_end(state, false, 0); }

 private:
  struct Hash {
    size_t operator()(const State& state) const { return hash_of(state); }
  };
  // Bounds on the number of actions that a win needs.
  struct Distance {
    int over = 0;
    int at_most = std::numeric_limits<int>::max();
  };

  bool search(StateRef state, bool winners_turn, int actions);
  bool by_turn_end(StateRef state, bool turn_begun, int actions);
  States successors(StateRef state);

  const Game* game_;
  Player winner_;
  std::function<bool(int64_t)> spent_;
  std::unordered_map<State, Distance, Hash> known_;
  int64_t positions_ = 0;
  int64_t turn_positions_ = 0;  // those of them that by_next_turn looked at
  bool gave_up_ = false;
};

// The line of the mover's quickest forced win of at most `longest` actions, or an empty one. It
// gives up after a thousand positions, but never misses a win at once.
std::vector<Action> quick_win(const Game& game, StateRef state, int longest);

}  // namespace stonezero
