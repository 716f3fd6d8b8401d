#include "nn/model.h"

#include <cstring>

#include "core/error.h"
#include "core/os/files.h"

namespace stonezero {
namespace {

constexpr StoredFormat kFormat = {"model", 1};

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
  stored.check_version("feature_version", stored.game->info().feature_version);
  const NetShape shape = NetShape::parse(stored.field("net"), stored.game->info());
  const auto& tensors = stored.file.tensors;
  for (const auto& [name, tensor] : tensors) {
    if (tensor.type != "F32") throw InputError("tensor {} is not of type F32", quote(name));
  }
  // Sizes are checked against the bytes present before anything is allocated.
  const std::vector<TensorSpec> specs = shape.tensors(form);
  for (const TensorSpec& spec : specs) {
    const auto found = tensors.find(prefix + spec.name);
    if (found == tensors.end() || found->second.shape != spec.shape ||
        found->second.bytes.size() != spec.size() * sizeof(float)) {
      throw InputError("it has no tensor {}{} of shape ({})", prefix, spec.name,
                       join(spec.shape, ", "));
    }
  }

  auto net = std::make_shared<Net>(shape, form);
  for (size_t i = 0; i < specs.size(); ++i) {
    const std::string_view bytes = tensors.at(prefix + specs[i].name).bytes;
    std::memcpy(net->tensors[i].data(), bytes.data(), bytes.size());
  }
  if (!net->finite()) throw InputError("some of its weights are not finite");
  return net;
}

std::string encode_model(const Model& model) {
  TensorFile file;
  put_net(*model.net, "", file);
  return write_stored(kFormat, *model.game, std::move(file));
}

Model decode_model(std::string_view bytes) {
  const StoredFile stored = read_stored(kFormat, bytes);
  Model model = {stored.game, read_net(stored, "", NetForm::kExported)};
  if (stored.file.tensors.size() != model.net->tensors.size()) {
    throw InputError("it has tensors that its net lacks");
  }
  return model;
}

void save_model(const Model& model, const std::filesystem::path& path) {
  write_file_atomically(path, encode_model(model));
}

Model load_model(const std::filesystem::path& path) {
  std::error_code unreadable;  // read_file reports it
  const auto file = std::filesystem::is_directory(path, unreadable) ? path / kRunModelName : path;
  return decode_file(file, kMaxModelBytes, decode_model);
}

Model load_model(const std::filesystem::path& path, const Game& game) {
  Model model = load_model(path);
  check_plays(model, game, path.string());
  return model;
}

std::string check_plays(const Model& model, const Game& game, std::string_view name) {
  if (model.game->info().name != game.info().name) {
    throw InputError("{}: this model plays {}, not {}", name, model.game->info().name,
                     game.info().name);
  }
  if (model.game->rules() == game.rules()) return "";
  return formatted("{} was trained with the rules {}, and is playing with {}", name,
                   rules_text(model.game->rules()), rules_text(game.rules()));
}

}  // namespace stonezero
