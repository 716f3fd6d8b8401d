// The search of a model's bot, over a net that is a Python function.
#include "agent/bots/analysis_json.h"
#include "core/os/files.h"
#include "formats/module_file.h"
#include "python/bindings/function_evaluator.h"
#include "python/bindings/limits.h"

namespace stonezero::python {
namespace {

Array<Action> choose(const GameHandle& game, const py::function& function, const StateBytes& raw,
                     const Array<uint64_t>& seeds, const Limits& limits) {
  const StateSpan states = raw.of(*game);
  const OutsideNet net = function_net(*game, function);
  const std::span<const uint64_t> streams(seeds.data(), seeds.size());
  std::vector<Action> actions;
  interruptibly(/*brief=*/true, [&](const std::atomic<bool>& /*stop*/) {
    actions = net.choose(game.game, states, streams, budget_of(limits));
  });
  return to_array<Action>(actions);
}

std::string analyze(const GameHandle& game, const py::function& function, const State& state,
                    uint64_t seed, const Limits& limits) {
  const OutsideNet net = function_net(*game, function);
  Analysis analysis;
  interruptibly(/*brief=*/true, [&](const std::atomic<bool>& /*stop*/) {
    analysis = net.think(game.game, state, seed, budget_of(limits));
  });
  return analysis_json(*game, state, analysis).dump();
}

// Its game, whether the module takes features, and its bytes, once they are known to be sound.
py::tuple read_module_file(const std::string& path) {
  return decode_file(path, kMaxModuleBytes, [](std::string_view bytes) {
    const StoredFile stored = read_stored(kModuleFormat, bytes);
    stored.check_version("feature_version", stored.game->info().feature_version);
    return py::make_tuple(GameHandle{stored.game}, stored.field(kModuleInputsKey) == "features",
                          py::bytes(bytes));
  });
}

}  // namespace

void bind_function_bot(py::module_& module) {
  module.def("choose_with", choose);
  module.def("analyze_with", analyze);
  module.def("read_module_file", read_module_file);
}

}  // namespace stonezero::python
