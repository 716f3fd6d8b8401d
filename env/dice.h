#pragma once

#include <array>

#include "env/game_rules.h"

namespace stonezero {

// A referee's dice for one game. Each seat's rolls come from a stream of its own, whatever is
// played between them. So the games of a match can share their luck, and an undo cannot roll again.
class Dice {
 public:
  explicit Dice(uint64_t seed = 0) : seed_(seed) {}

  // The outcome of a state where one is due.
  Action next(const GameRules& game, StateRef state) const {
    const int seat = index(game.status(state).player);
    return game.outcome_at(state,
                           Random(substream(substream(seed_, seat), rolls_[seat])).fraction());
  }
  void count(Status before) {
    rolls_[index(before.player)] += before.chance ? 1 : 0;
  }  // each action

 private:
  uint64_t seed_;
  std::array<uint32_t, kMostSeats> rolls_{};
};

}  // namespace stonezero
