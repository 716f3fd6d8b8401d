#include <map>

#include "nn/cpu/cpu_evaluator.h"
#include "nn/model.h"
#include "python/bindings/function_evaluator.h"
#include "search/gumbel/search_all.h"
#include "selfplay/selfplay.h"

namespace stonezero::python {
namespace {

// `net` is a Model or a function. A function is called on this thread, where its caller's
// settings (no_grad, the device) hold, so the work must then use no other.
void with_net(const Game& game, py::handle net,
              const std::function<void(const EvaluatorFactory&, const std::atomic<bool>&)>& work) {
  const bool native = py::isinstance<Model>(net);
  const EvaluatorFactory evaluators =
      native ? cpu_evaluators(model_for(net.cast<const Model&>(), game, "evaluator").net)
             : copies_of(function_net(game, net));
  interruptibly(!native, [&](const std::atomic<bool>& stop) { work(evaluators, stop); });
}

using Settings = std::map<std::string, double>;  // by name; the rest keep their defaults

SelfPlayConfig config_of(const Settings& settings, size_t batch) {
  SelfPlayConfig config = {.group = batch};
  for (const Setting& row : selfplay_settings(config)) {
    if (settings.contains(row.name)) row.set_number(settings.at(row.name));
  }
  return config;
}

// A row each: the name, whether it is whole, the default, the range and the help.
py::list settings_table() {
  SelfPlayConfig defaults;
  py::list rows;
  for (const Setting& row : selfplay_settings(defaults)) {
    rows.append(
        py::make_tuple(row.name, row.is_whole(), row.number(), row.low, row.high, row.help));
  }
  return rows;
}

// In the trees of one batch, which then take a few GB at most.
size_t most_tree_nodes(const GameHandle& game) {
  constexpr size_t kMostBytes = size_t{1} << 33;
  constexpr size_t kLeastNodeBytes = 2560;
  const GameInfo& info = game->info();
  const size_t bytes = info.state_bytes + (info.max_legal * Tree::kEdgeBytes);
  return bytes <= kLeastNodeBytes ? size_t{1} << 22 : kMostBytes / bytes;
}

py::tuple search(const GameHandle& game, const StateBytes& raw, bool noise,
                 const Settings& settings, const py::object& net, size_t batch, uint64_t seed,
                 int threads) {
  const StateSpan states = raw.of(*game);
  GumbelConfig config = gumbel_config(config_of(settings, batch));
  config.noise = noise;
  Array<int64_t> action(std::ssize(states));
  auto policy = matrix<float>(states.size(), game->info().actions);
  Array<float> value(std::ssize(states));
  const VerdictArrays out = {action.mutable_data(), policy.mutable_data(), value.mutable_data()};
  with_net(*game, net, [&](const EvaluatorFactory& evaluators, const std::atomic<bool>& stop) {
    search_all(*game, states, config, seed, evaluators, threads, stop, out);
  });
  // As a net and a shard have it, a solo game's value is the payoff still to come.
  for (size_t row = 0; row < states.size(); ++row)
    out.value[row] -= solo_payoff(*game, states[row]);
  return py::make_tuple(action, policy, value);
}

Shard self_play(const GameHandle& game, const StateBytes& positions, const Settings& settings,
                const py::object& net, size_t batch, uint64_t seed, int threads) {
  SelfPlayConfig config = config_of(settings, batch);
  if (!positions.words.empty()) config.positions = std::make_shared<States>(positions.of(*game));
  Shard shard;
  with_net(*game, net, [&](const EvaluatorFactory& evaluators, const std::atomic<bool>& stop) {
    ThreadPool pool(threads);
    EvaluationCache cache(game->info(), config.cache_mb);
    shard = play_shard(*game, config, seed, {&pool, evaluators, &cache, &stop});
  });
  return shard;
}

}  // namespace

void bind_search(py::module_& module) {
  module.def("selfplay_settings", settings_table);
  module.def("most_tree_nodes", most_tree_nodes);
  module.def("has_margin", [](const GameHandle& game) { return game->info().draws_have_margins; });
  module.def("search", search);
  module.def("self_play", self_play);
}

}  // namespace stonezero::python
