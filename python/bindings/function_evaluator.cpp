#include "python/bindings/function_evaluator.h"

#include <cmath>

namespace stonezero::python {

void FunctionEvaluator::answer(std::span<const Request> requests) const {
  const WithGil locked;
  if (interrupted()) throw py::error_already_set();
  States states;
  for (const auto& [batch, rows, out] : requests) {
    for (const uint32_t row : rows) states.push_back(batch->states[row]);
  }
  if (states.empty()) return;
  const auto [logits, values] =
      call_python(function_, py::make_tuple(states)).cast<std::pair<Array<float>, Array<float>>>();

  py::ssize_t i = 0;
  for (const auto& [batch, rows, out] : requests) {
    for (const uint32_t row : rows) {
      if (game_->info().seats > 2) {
        out->set_shares(row, values.data(i, 0));
      } else {
        out->values[row] = {values.at(i, 0), values.at(i, 1)};
      }
      const float* all = logits.data(i, 0);
      float* legal = out->logits(row);
      for (const Action action : batch->actions[row]) {
        if (!std::isfinite(all[action])) {
          throw InputError("the evaluator's logits: {} for the legal action {}, at position {}",
                           all[action], action, game_->text(states[i]));
        }
        *legal++ = all[action];
      }
      ++i;
    }
  }
}

}  // namespace stonezero::python
