// A net that is a Python function. It takes states, and gives (rows, actions) logits and (rows, 2)
// of score and draw, or among more than two players (rows, seats) shares.
#pragma once

#include "nn/evaluator.h"
#include "python/bindings/bindings.h"

namespace stonezero::python {

// The arguments of one call of Evaluator::evaluate.
struct Request {
  const PositionBatch* batch;
  std::span<const uint32_t> rows;
  Evaluations* out;
};

// It takes the GIL when called, and must not outlive the function.
class FunctionEvaluator final : public Evaluator {
 public:
  FunctionEvaluator(const Game& game, py::handle function) : game_(&game), function_(function) {}

  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override {
    const Request request = {&batch, rows, &out};
    answer({&request, 1});
  }

  // All in one call of the function.
  void answer(std::span<const Request> requests) const;

 private:
  const Game* game_;
  py::handle function_;
};

}  // namespace stonezero::python
