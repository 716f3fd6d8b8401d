#include <cmath>

#include "nn/cpu/cpu_evaluator.h"
#include "nn/model.h"
#include "python/bindings/bindings.h"
#include "search/gumbel/search_all.h"
#include "selfplay/selfplay.h"

namespace stonezero::python {
namespace {

// Asks a Python function, which takes states and gives (rows, actions) logits and (rows, 2) of
// score and draw. It must not outlive the function.
class FunctionEvaluator final : public Evaluator {
 public:
  FunctionEvaluator(const Game& game, py::handle function) : game_(&game), function_(function) {}

  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override {
    const WithGil locked;
    if (interrupted()) throw py::error_already_set();
    if (rows.empty()) return;
    States states;
    for (const uint32_t row : rows) states.push_back(batch.states[row]);
    const auto [logits, values] = call_python(function_, py::make_tuple(states))
                                      .cast<std::pair<Array<float>, Array<float>>>();

    for (py::ssize_t i = 0; i < std::ssize(rows); ++i) {
      out.values[rows[i]] = {values.at(i, 0), values.at(i, 1)};
      const float* all = logits.data(i, 0);
      float* legal = out.logits(rows[i]);
      for (const Action action : batch.actions[rows[i]]) {
        if (!std::isfinite(all[action])) {
          throw InputError("the evaluator's logits: {} for the legal action {}, at position {}",
                           all[action], action, game_->text(states[i]));
        }
        *legal++ = all[action];
      }
    }
  }

 private:
  const Game* game_;
  py::handle function_;
};

// `net` is a Model or a function. A function is called on this thread, where its caller's
// settings (no_grad, the device) hold, so the work must then use no other.
void with_net(const Game& game, py::handle net,
              const std::function<void(const EvaluatorFactory&, const std::atomic<bool>&)>& work) {
  const bool native = py::isinstance<Model>(net);
  const EvaluatorFactory evaluators = native ? cpu_evaluators(net.cast<const Model&>().net) : [&] {
    return std::make_unique<FunctionEvaluator>(game, net);
  };
  interruptibly(!native, [&](const std::atomic<bool>& stop) { work(evaluators, stop); });
}

py::tuple search(const GameHandle& game, const StateBytes& raw, bool noise, const py::object& net,
                 int simulations, int root_moves, size_t batch, uint64_t seed, int threads) {
  const StateSpan states = raw.of(*game);
  Array<int64_t> action(std::ssize(states));
  auto policy = matrix<float>(states.size(), game->info().actions);
  Array<float> value(std::ssize(states));
  const VerdictArrays out = {action.mutable_data(), policy.mutable_data(), value.mutable_data()};
  with_net(*game, net, [&](const EvaluatorFactory& evaluators, const std::atomic<bool>& stop) {
    search_all(*game, states, {simulations, root_moves, 0, noise, batch}, seed, evaluators, threads,
               stop, out);
  });
  return py::make_tuple(action, policy, value);
}

Shard self_play(const GameHandle& game, int games, int opening_moves, double setup_share,
                double draw_margin, double value_lambda, double prior_temperature,
                double value_range, size_t cache_mb, const py::object& net, int simulations,
                int root_moves, size_t batch, uint64_t seed, int threads) {
  const SelfPlayConfig config = {
      games,       simulations,  root_moves, opening_moves,     setup_share,
      draw_margin, value_lambda, batch,      prior_temperature, value_range};
  Shard shard;
  with_net(*game, net, [&](const EvaluatorFactory& evaluators, const std::atomic<bool>& stop) {
    ThreadPool pool(threads);
    EvaluationCache cache(game->info(), cache_mb);
    shard = play_shard(*game, config, seed, {&pool, evaluators, &cache, &stop});
  });
  return shard;
}

}  // namespace

void bind_search(py::module_& module) {
  module.def("search", search);
  module.def("self_play", self_play);
}

}  // namespace stonezero::python
