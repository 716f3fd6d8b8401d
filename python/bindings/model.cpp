#include "nn/model.h"

#include <cmath>

#include "core/error.h"
#include "core/os/files.h"
#include "nn/cpu/cpu_evaluator.h"
#include "nn/value_head.h"
#include "python/bindings/bindings.h"

namespace stonezero::python {
namespace {

constexpr size_t kBriefStates = 2000;  // not worth a thread of their own
constexpr size_t kChunk = 256;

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

py::tuple evaluate(const Model& model, const GameHandle& game, const StateBytes& raw,
                   bool as_searched) {
  const StateSpan states = raw.of(*game);
  const size_t actions = game->info().actions;
  auto logits = matrix<float>(states.size(), actions);
  const size_t width = value_outputs(game->info());
  auto parts = matrix<float>(states.size(), width);
  Array<float> values(std::ssize(states));
  const std::array out = {logits.mutable_data(), values.mutable_data(), parts.mutable_data()};
  const auto net = model_for(model, *game, "the bot").net;
  interruptibly(states.size() <= kBriefStates, [&](const std::atomic<bool>& stop) {
    const auto evaluator =
        make_cpu_evaluator(*net, as_searched ? Precision::kFast : Precision::kFloat);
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

// It has no head for chances, which nothing but our own trainer would be sure to train.
Model random_model(const GameHandle& game, std::string_view net, uint64_t seed) {
  const NetShape shape = NetShape::parse(net, game->info()).with_chances_head(false);
  return {game.game, std::make_shared<Net>(Net::random(shape, seed))};
}

// The same game and sizes with other weights, which may leave out the head for chances.
Model with_tensors(const Model& model, const std::map<std::string, Array<float>>& tensors) {
  const bool chances = tensors.contains(formatted("{}.weight", kChancesHead));
  const auto net = std::make_shared<Net>(model.net->shape.with_chances_head(chances));
  for (size_t i = 0; i < net->tensors.size(); ++i) {
    const TensorSpec& spec = net->specs()[i];
    const Array<float>& given = tensors.at(spec.name);
    const std::span shape(given.shape(), given.ndim());
    if (!std::ranges::equal(shape, spec.shape)) {
      throw InputError("{} must have shape ({}), not ({})", spec.name, join(spec.shape, ", "),
                       join(shape, ", "));
    }
    if (!std::ranges::all_of(view(given), [](float weight) { return std::isfinite(weight); })) {
      throw InputError("some weights of {} are not finite as 32-bit floats", spec.name);
    }
    std::ranges::copy(view(given), net->tensors[i].begin());
  }
  return {model.game, net, model.trained_for};
}

std::map<std::string, double> rate_shares(const Model& model) {
  std::map<std::string, double> shares;
  for (const TensorSpec& spec : model.net->specs()) shares[spec.name] = spec.rate_share;
  return shares;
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

}  // namespace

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
      .def_static("random", random_model)
      .def("with_tensors", with_tensors)
      .def("encode", [](const Model& model) { return py::bytes(encode_model(model)); })
      .def_property_readonly("game", [](const Model& model) { return GameHandle{model.game}; })
      .def("tensors", tensors_of)
      .def("rate_shares", rate_shares)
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
      .def("evaluate", evaluate, py::arg(), py::arg(), py::arg("as_searched") = false);
  module.def("write_file", [](const std::string& path, std::string_view bytes) {
    write_file_atomically(path, bytes);
  });
}

}  // namespace stonezero::python
