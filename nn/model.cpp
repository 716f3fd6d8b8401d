#include "nn/model.h"

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "core/os/files.h"

namespace stonezero {
namespace {

constexpr StoredFormat kFormat = {"model", kNewestNetVersion};

Model model_of(const StoredFile& stored) {
  Model model = {stored.game, read_net(stored, "", NetForm::kExported), stored.id};
  if (stored.file.tensors.size() != model.net->tensors.size()) {
    throw InputError("it has tensors that its net lacks");
  }
  return model;
}

std::filesystem::path model_file(const std::filesystem::path& path) {
  std::error_code unreadable;  // read_file reports it
  return std::filesystem::is_directory(path, unreadable) ? path / kRunModelName : path;
}

// The model's net, sized for `game`. Throws an InputError unless its tensors stay as they are.
NetShape shape_for(const Model& model, const Game& game, std::string_view name) {
  try {
    check_fits(kFormat, model.id(), model.net->shape.info, game);
    NetShape shape = NetShape::parse(model.net->shape.text(), game.info())
                         .with_chances_head(model.net->shape.has_chances_head());
    for (const TensorSpec& spec : shape.tensors(model.net->form)) {
      if (std::ranges::count(model.net->specs(), spec) > 0) continue;
      throw InputError("it has no tensor {} of shape ({})", spec.name, join(spec.shape, ", "));
    }
    return shape;
  } catch (const InputError& error) {
    throw InputError("{}: {}", name, error.what());
  }
}

}  // namespace

void put_net(const Net& net, const std::string& prefix, TensorFile& file) {
  file.metadata["net"] = net.shape.text();
  const std::vector<TensorSpec>& specs = net.specs();
  for (size_t i = 0; i < specs.size(); ++i) {
    const auto* bytes = reinterpret_cast<const char*>(net.tensors[i].data());
    file.tensors[prefix + specs[i].name] = {specs[i].shape,
                                            {bytes, specs[i].size() * sizeof(float)}};
  }
}

std::shared_ptr<const Net> read_net(const StoredFile& stored, const std::string& prefix,
                                    NetForm form) {
  stored.check_version("feature_version", stored.info().feature_version);
  const auto shape_with = [&](const GameInfo& info) {
    return NetShape::parse(stored.field("net"), info).with_chances_head(stored.format.version >= 2);
  };
  const auto& tensors = stored.file.tensors;
  for (const auto& [name, tensor] : tensors) {
    if (tensor.type != "F32") throw InputError("tensor {} is not of type F32", quote(name));
  }
  // Sizes are checked against the bytes present before anything is allocated.
  const std::vector<TensorSpec> specs = shape_with(stored.info()).tensors(form);
  for (const TensorSpec& spec : specs) {
    const auto found = tensors.find(prefix + spec.name);
    if (found == tensors.end() || found->second.shape != spec.shape ||
        found->second.bytes.size() != spec.size() * sizeof(float)) {
      throw InputError("it has no tensor {}{} of shape ({})", prefix, spec.name,
                       join(spec.shape, ", "));
    }
  }

  const GameInfo& info = stored.game->info();
  auto net = std::make_shared<Net>(shape_with(info), form);
  for (size_t i = 0; i < specs.size(); ++i) {
    const std::string_view bytes = tensors.at(prefix + specs[i].name).bytes;
    float* weights = net->tensors[i].data();
    if (specs[i] == net->specs()[i]) {
      std::memcpy(weights, bytes.data(), bytes.size());
      continue;
    }
    // It has a row for each feature. Those that were one each get its row, so no answer changes.
    const size_t width = specs[i].size() / specs[i].shape[0];
    for (const Feature former : info.former_features) {
      std::memcpy(weights, &bytes[former * width * sizeof(float)], width * sizeof(float));
      weights += width;
    }
  }
  if (!net->finite()) throw InputError("some of its weights are not finite");
  return net;
}

std::string encode_model(const Model& model) {
  TensorFile file;
  put_net(*model.net, "", file);
  return write_stored({kFormat.kind, stored_version(*model.net)}, model.id(), model.game->info(),
                      std::move(file));
}

Model decode_model(std::string_view bytes) { return model_of(read_stored(kFormat, bytes)); }

Model decode_model_for(std::string_view bytes, const Game& game) {
  return model_of(read_stored(kFormat, bytes, &game));
}

Model load_model(const std::filesystem::path& path) {
  return decode_file(model_file(path), kMaxModelBytes, decode_model);
}

Model load_model(const std::filesystem::path& path, const Game& game) {
  return decode_file(model_file(path), kMaxModelBytes,
                     [&](std::string_view bytes) { return decode_model_for(bytes, game); });
}

Model model_for(const Model& model, const Game& game, std::string_view name) {
  if (model.game.get() == &game) return model;
  NetShape shape = shape_for(model, game, name);
  Model fitted = {game.with_rules(game.rules()), model.net, model.id()};
  if (game.fingerprint().empty()) return fitted;  // a built-in game has one GameInfo
  const auto net = std::make_shared<Net>(model.net->in_form(model.net->form));
  net->shape = std::move(shape);
  fitted.net = net;
  return fitted;
}

std::string check_plays(const Model& model, const Game& game, std::string_view name) {
  shape_for(model, game, name);
  const GameId then = model.id();
  const GameId now = game.id();
  if (then == now) return "";
  std::vector<std::string> parts;
  if (const Edit edit = game.edit_since(then); edit.code) {
    parts.push_back(formatted("{} since {} was trained", edit.text(now.name), name));
  }
  // The rules are the same if a flag has only been added since.
  if (then.rules != now.rules && (now.fingerprint.empty() || then.fingerprint != now.fingerprint)) {
    const auto text = [](const RuleOptions& rules) {
      return rules.empty() ? "no options" : rules_text(rules);
    };
    parts.push_back(formatted("{} was trained with the rules {}, and is playing with {}", name,
                              text(then.rules), text(now.rules)));
  }
  return join(parts, "; ");
}

}  // namespace stonezero
