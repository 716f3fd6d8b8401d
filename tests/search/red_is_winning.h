#pragma once

#include <algorithm>

#include "env/game.h"
#include "nn/evaluator.h"

namespace stonezero {

// Red is winning, whoever is to move. It likes the actions after which their player moves again.
class RedIsWinning final : public Evaluator {
 public:
  explicit RedIsWinning(const Game& game) : game_(&game) {}

  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override {
    for (const uint32_t row : rows) {
      const Player mover = batch.statuses[row].player;
      out.values[row] = {0.75F * sign(mover), 0};
      std::ranges::transform(batch.actions[row], out.logits(row), [&](Action action) {
        return game_->status(game_->after(batch.states[row], action)).player == mover ? 1 : 0;
      });
    }
  }

 private:
  const Game* game_;
};

}  // namespace stonezero
