// The search of a model's bot, over a net that runs elsewhere and is worth calling only in batches.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "agent/bots/agent.h"
#include "env/game.h"
#include "nn/evaluator.h"

namespace stonezero {

// The arguments of one call of Evaluator::evaluate.
struct Request {
  const PositionBatch* batch;
  std::span<const uint32_t> rows;
  Evaluations* out;
};

class OutsideNet final : public Evaluator {
 public:
  using Answer = std::function<void(std::span<const Request>)>;  // all in one call of the net

  explicit OutsideNet(Answer answer) : answer_(std::move(answer)) {}

  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override {
    const Request request = {&batch, rows, &out};
    answer_({&request, 1});
  }

  // Both call the net on this thread alone, and every search starts afresh.
  Analysis think(const std::shared_ptr<const Game>& game, const State& state, uint64_t seed,
                 const Budget& budget) const;
  // As a BatchPolicy. Under a budget of nodes, a call of the net has the leaves of many searches.
  std::vector<Action> choose(const std::shared_ptr<const Game>& game, StateSpan states,
                             std::span<const uint64_t> seeds, const Budget& budget) const;

 private:
  Answer answer_;
};

}  // namespace stonezero
