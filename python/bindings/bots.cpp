#include <cmath>

#include "agent/arena/record_file.h"
#include "agent/bot_names.h"
#include "agent/bots/analysis_json.h"
#include "agent/bots/batch_policy.h"
#include "agent/bots/built_in.h"
#include "agent/bots/levels.h"
#include "core/os/files.h"
#include "nn/cpu/cpu_evaluator.h"
#include "nn/value_head.h"
#include "python/bindings/bindings.h"
#include "python/bindings/limits.h"

namespace stonezero::python {
namespace {

constexpr size_t kBriefWork = 2000;  // evaluations or nodes; not worth a thread of their own
constexpr size_t kChunk = 256;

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

// The caller's rows of (actions) logits, values, and the value head's outputs: three chances with
// two seats, and each seat's share with more.
void evaluate_chunk(const Game& game, Evaluator& evaluator, StateSpan states, float* logits,
                    float* values, float* parts) {
  PositionBatch batch(game.info(), states.size());
  game.describe(states, batch);
  Evaluations answers(batch);
  answers.chances.resize(batch.size);
  evaluator.evaluate(batch, batch.all_rows(), answers);
  for (size_t row = 0; row < batch.size; ++row) {
    std::fill_n(logits, game.info().actions, -INFINITY);
    const float* legal = answers.logits(row);
    for (const Action action : batch.actions[row]) logits[action] = *legal++;
    logits += game.info().actions;
    values[row] = answers.values[row].score;
    if (game.info().seats != 2) continue;
    const MoverValue real = answers.chances[row];
    for (const float chance : {real.win(), real.draw, real.loss()}) *parts++ = chance;
  }
  std::copy_n(answers.shares.begin(), batch.size * shares_kept(game.info()), parts);
}

py::tuple evaluate(const Model& model, const GameHandle& game, const StateBytes& raw) {
  const StateSpan states = raw.of(*game);
  const size_t actions = game->info().actions;
  auto logits = matrix<float>(states.size(), actions);
  const size_t width = value_outputs(game->info());
  auto parts = matrix<float>(states.size(), width);
  Array<float> values(std::ssize(states));
  const std::array out = {logits.mutable_data(), values.mutable_data(), parts.mutable_data()};
  const auto net = model_for(model, *game, "the bot").net;
  interruptibly(states.size() <= kBriefWork, [&](const std::atomic<bool>& stop) {
    const auto evaluator = make_cpu_evaluator(*net, Precision::kFloat);
    for (size_t first = 0; first < states.size() && !stop; first += kChunk) {
      const auto chunk = states.subspan(first, std::min(kChunk, states.size() - first));
      evaluate_chunk(*game, *evaluator, chunk, out[0] + (first * actions), out[1] + first,
                     out[2] + (first * width));
    }
  });
  const int seats = game->info().seats;
  const auto parts_if = [&](bool known) { return known ? py::object(parts) : py::none(); };
  return py::make_tuple(logits, values,
                        parts_if(seats == 2 && net->shape.chances() != ChanceSource::kNone),
                        parts_if(seats > 2));
}

py::dict tensors_of(const Model& model) {
  py::dict tensors;
  for (const TensorSpec& spec : model.net->specs()) {
    Array<float> tensor(spec.shape);
    std::copy_n(model.net->tensors[tensors.size()].data(), tensor.size(), tensor.mutable_data());
    tensors[spec.name.c_str()] = tensor;
  }
  return tensors;
}

std::map<std::string, std::string> metadata_of(const Model& model) {
  const GameId id = model.id();
  std::map<std::string, std::string> metadata = {
      {"game", id.name},
      {"rules", rules_text(id.rules)},
      {"feature_version", std::to_string(model.game->info().feature_version)},
      {"net", model.net->shape.text()}};
  if (!id.fingerprint.empty()) metadata["game_fingerprint"] = id.fingerprint;
  if (id.edition.known()) metadata["game_edition"] = id.edition.text();
  return metadata;
}

// By action: its kind, its square, and where it ends, which is -1 if nowhere.
std::vector<std::array<int, 3>> sites_of(const Model& model) {
  std::vector<std::array<int, 3>> sites;
  for (const ActionSite site : model.game->info().action_sites) {
    sites.push_back({site.kind, site.square, site.to == ActionSite::kNowhere ? -1 : site.to});
  }
  return sites;
}

void bind_model(py::module_& module) {
  py::class_<Model>(module, "Model")
      .def_static("load",
                  [](const std::string& path) {
                    return loaded_interruptibly([&] { return load_model(path); });
                  })
      .def_static("decode",
                  [](std::string_view bytes) {
                    return loaded_interruptibly([&] { return decode_model(bytes); });
                  })
      .def("encode", [](const Model& model) { return py::bytes(encode_model(model)); })
      .def_property_readonly("game", [](const Model& model) { return GameHandle{model.game}; })
      .def("tensors", tensors_of)
      .def("metadata", metadata_of)
      .def("action_sites", sites_of)
      .def("square_lists",
           [](const Model& model) {
             return model.net->shape.spec->square_lists(model.net->shape.info);
           })
      .def("feature_planes", [](const Model& model) { return model.game->info().feature_planes; })
      .def("stone_planes", [](const Model& model) { return model.game->info().stone_planes; })
      .def("value_is_chances",
           [](const Model& model) { return model.net->shape.chances() == ChanceSource::kValue; })
      .def("evaluate", evaluate);
  module.def("write_file", [](const std::string& path, std::string_view bytes) {
    write_file_atomically(path, bytes);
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
  bind_model(module);
  bind_agents(module);
  module.def("read_record", read_record);
}

}  // namespace stonezero::python
