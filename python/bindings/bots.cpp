#include "agent/arena/record_file.h"
#include "agent/bot_names.h"
#include "agent/bots/analysis_json.h"
#include "agent/bots/batch_policy.h"
#include "agent/bots/built_in.h"
#include "agent/bots/levels.h"
#include "python/bindings/bindings.h"
#include "python/bindings/limits.h"

namespace stonezero::python {
namespace {

constexpr size_t kBriefWork = 2000;  // nodes; not worth a thread of their own

// Runs work(budget) for so many searches, with a budget that Ctrl-C stops.
void within(const Limits& limits, int64_t searches,
            const std::function<void(const Budget&)>& work) {
  Budget budget = budget_of(limits);
  const bool brief = budget.nodes <= int64_t{kBriefWork} / std::max<int64_t>(searches, 1);
  interruptibly(brief, [&](const std::atomic<bool>& stop) {
    budget.stop = &stop;
    work(budget);
  });
}

using Settings = std::map<std::string, double>;  // of a model's search: those not at their default

Settings changed_settings(SearchSettings settings) {
  SearchSettings usual;
  const std::vector<Setting> defaults = search_settings(usual);
  const std::vector<Setting> rows = search_settings(settings);
  Settings changed;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].number() != defaults[i].number()) changed[rows[i].name] = rows[i].number();
  }
  return changed;
}

std::unique_ptr<AgentPool> make_agents(const GameHandle& game, const std::string& name,
                                       const Model* model, const Settings& changed) {
  if (model == nullptr) return std::make_unique<AgentPool>(load_bot(game.game, name));
  SearchSettings settings;
  for (const auto& [key, value] : changed) settings.set(key, formatted("{}", value));
  return std::make_unique<AgentPool>(with_settings(model_bot(game.game, *model, name), settings));
}

// Whether it is a model's, its source, its own budget if it has one, its settings, and any warning.
// Paths cross as bytes.
py::tuple parsed_bot_name(const std::string& name) {
  const BotName parsed = parse_bot_name(name);
  std::optional<Limits> limits;
  if (const auto& own = parsed.own_budget) limits = {own->nodes, own->milliseconds, own->level};
  return py::make_tuple(parsed.kind == BotKind::kModel, py::bytes(parsed.source), limits,
                        changed_settings(parsed.settings.value_or(SearchSettings())),
                        py::bytes(parsed.warning));
}

void bind_agents(py::module_& module) {
  module.def("parse_bot_name", parsed_bot_name);
  module.def("baseline_name", [](const GameHandle& game) { return baseline_name(*game); });
  module.attr("LEVELS") = kLevels;
  module.attr("MAX_NODES") = kMaxNodes;
  module.attr("MAX_MILLISECONDS") = kMaxMilliseconds;
  py::class_<AgentPool>(module, "Agents")
      .def(py::init(&make_agents))
      .def_property_readonly("warning",
                             [](const AgentPool& pool) { return py::bytes(pool.bot().warning); })
      .def("analyze",
           [](AgentPool& pool, const GameHandle& game, State state, uint64_t seed,
              const Limits& limits) {
             Analysis analysis;
             within(limits, 1,
                    [&](const Budget& budget) { analysis = pool.think(state, seed, budget); });
             return analysis_json(*game, state, analysis).dump();
           })
      .def(
          "choose",
          [](AgentPool& pool, const StateBytes& raw, const Array<uint64_t>& seeds,
             const Limits& limits, int threads, float tolerance) {
            const size_t rows = seeds.size();
            const StateSpan states(raw.words.data(), raw.words.size() / std::max<size_t>(rows, 1),
                                   rows);
            std::vector<Action> actions;
            within(limits, seeds.size(), [&](Budget budget) {
              budget.tolerance = tolerance;
              actions = pool.choose(states, view(seeds), budget, threads);
            });
            return to_array<Action>(actions);
          },
          py::arg(), py::arg(), py::arg(), py::arg(), py::arg("tolerance") = 0);
}

// A file's game, checked and written as we would write it, the number of games in the file,
// and any damage to it. Its rules come from find(name, rules, fingerprint) alone, or are those of
// `listed` if it is a list of moves.
std::tuple<std::string, size_t, std::string> read_record(const std::string& file, size_t number,
                                                         const std::optional<GameHandle>& listed,
                                                         py::handle find) {
  const WithoutGil unlocked;
  const StoredRecord stored =
      decode_record(file, number, listed ? listed->game : nullptr, [&](const GameId& id) {
        const WithGil locked;
        return call_python(find, py::make_tuple(id.name, id.rules, id.fingerprint))
            .cast<GameHandle>()
            .game;
      });
  return {record_line(*stored.game, stored.record), stored.games_in_file, stored.damage};
}

}  // namespace

void bind_bots(py::module_& module) {
  bind_agents(module);
  module.def("read_record", read_record);
}

}  // namespace stonezero::python
