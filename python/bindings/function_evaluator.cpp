#include "python/bindings/function_evaluator.h"

#include <cmath>

namespace stonezero::python {
namespace {

void answer(const Game& game, py::handle function, std::span<const Request> requests) {
  const WithGil locked;
  if (interrupted()) throw py::error_already_set();
  States states;
  for (const auto& [batch, rows, out] : requests) {
    for (const uint32_t row : rows) states.push_back(batch->states[row]);
  }
  if (states.empty()) return;
  const auto [logits, values] =
      call_python(function, py::make_tuple(states)).cast<std::pair<Array<float>, Array<float>>>();

  py::ssize_t i = 0;
  for (const auto& [batch, rows, out] : requests) {
    for (const uint32_t row : rows) {
      if (game.info().seats > 2) {
        out->set_shares(row, values.data(i, 0));
      } else {
        out->values[row] = {values.at(i, 0), values.at(i, 1)};
      }
      const float* all = logits.data(i, 0);
      float* legal = out->logits(row);
      for (const Action action : batch->actions[row]) {
        if (!std::isfinite(all[action])) {
          throw InputError("the evaluator's logits: {} for the legal action {}, at position {}",
                           all[action], action, game.text(states[i]));
        }
        *legal++ = all[action];
      }
      ++i;
    }
  }
}

}  // namespace

OutsideNet function_net(const Game& game, py::handle function) {
  return OutsideNet(
      [&game, function](std::span<const Request> requests) { answer(game, function, requests); });
}

}  // namespace stonezero::python
