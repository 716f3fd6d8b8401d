#pragma once

#include <optional>
#include <vector>

#include "env/game.h"

namespace stonezero {

// An exhaustive search for one player's forced wins, counted in turns as a person would count them.
// The turn in hand is one of them, and a win that comes in the reply to the last is in time.
class Prover {
 public:
  // It gives up after so many positions. From then on, no answer but a win is a proof.
  Prover(const Game& game, Player winner, int64_t most_positions)
      : game_(&game), winner_(winner), most_positions_(most_positions) {}

  bool gave_up() const { return gave_up_; }
  int64_t positions() const { return positions_; }

  // The fewest turns that a win needs, if that is at most `most`.
  std::optional<int> turns_to_win(const State& state, int most);

  // The winner is to move.
  std::vector<Action> winning_actions(const State& state, int turns);

  // What is left of `turns` once the winner's action has led to `next`.
  int turns_after(const State& next, int turns) const {
    return game_->status(next).player == winner_ ? turns : turns - 1;
  }

 private:
  bool wins(const State& state, int turns, int depth);

  const Game* game_;
  Player winner_;
  int64_t most_positions_;
  int64_t positions_ = 0;
  bool gave_up_ = false;
};

}  // namespace stonezero
