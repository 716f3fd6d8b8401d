#include "nn/model.h"

#include <cstring>

#include "core/error.h"
#include "core/files.h"
#include "nn/stored_file.h"

namespace stonezero {
namespace {

constexpr StoredFormat kFormat = {"model", 1};
constexpr size_t kMaxModelBytes = size_t{1} << 30;

Net read_net(const TensorFile& file, const NetShape& shape) {
  for (const auto& [name, tensor] : file.tensors) {
    if (tensor.type != "F32") throw InputError("tensor ", quote(name), " is not of type F32");
  }
  // Sizes are checked against the bytes present before anything is allocated.
  const std::vector<TensorSpec> specs = tensor_specs(shape);
  for (const TensorSpec& spec : specs) {
    const auto found = file.tensors.find(spec.name);
    if (found == file.tensors.end() || found->second.shape != spec.shape ||
        found->second.bytes.size() != spec.size() * sizeof(float)) {
      throw InputError("it has no tensor ", spec.name, " of shape (", join(spec.shape, ", "), ")");
    }
  }
  if (file.tensors.size() != specs.size()) throw InputError("it has tensors that its net lacks");

  Net net(shape);
  for (size_t i = 0; i < specs.size(); ++i) {
    const std::string_view bytes = file.tensors.at(specs[i].name).bytes;
    std::memcpy(net.tensors[i].data(), bytes.data(), bytes.size());
  }
  if (!net.finite()) throw InputError("some of its weights are not finite");
  return net;
}

}  // namespace

std::string encode_model(const Model& model) {
  TensorFile file;
  file.metadata["net"] = model.net->shape.text();
  const std::vector<TensorSpec> specs = tensor_specs(model.net->shape);
  for (size_t i = 0; i < specs.size(); ++i) {
    const auto* bytes = reinterpret_cast<const char*>(model.net->tensors[i].data());
    file.tensors[specs[i].name] = {specs[i].shape, {bytes, specs[i].size() * sizeof(float)}};
  }
  return write_stored(kFormat, *model.game, std::move(file));
}

Model decode_model(std::string_view bytes) {
  const StoredFile stored = read_stored(kFormat, bytes);
  stored.check_version("feature_version", stored.game->info().feature_version);
  const NetShape shape = NetShape::parse(stored.field("net"), stored.game->info());
  return {stored.game, std::make_shared<Net>(read_net(stored.file, shape))};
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

void check_plays(const Model& model, const Game& game, std::string_view name) {
  if (model.game->info().name == game.info().name) return;
  throw InputError(name, ": this model plays ", model.game->info().name, ", not ",
                   game.info().name);
}

}  // namespace stonezero
