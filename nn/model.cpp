#include "nn/model.h"

#include <cstring>
#include <iomanip>

#include "core/checksum.h"
#include "core/error.h"
#include "core/files.h"
#include "env/registry.h"
#include "nn/safetensors.h"

namespace stonezero {
namespace {

constexpr std::string_view kFormat = "stonezero-model";
constexpr int kFormatVersion = 1;
constexpr size_t kMaxModelBytes = size_t{1} << 30;

// Over the content, not the layout, so that a file rewritten by another tool still opens.
std::string checksum(const TensorFile& file) {
  uint32_t crc = 0;
  for (const auto& [key, value] : file.metadata) {
    if (key != "checksum") crc = crc32(concat(key, "=", value, "\n"), crc);
  }
  for (const auto& [name, tensor] : file.tensors) crc = crc32(tensor.bytes, crc);
  return concat("crc32:", std::hex, std::setw(8), std::setfill('0'), crc);
}

const std::string& field(const TensorFile& file, const std::string& key) {
  const auto found = file.metadata.find(key);
  if (found == file.metadata.end()) {
    throw InputError("not a StoneZero model: its metadata has no '", key, "'");
  }
  return found->second;
}

void check_version(const TensorFile& file, const std::string& key, int known) {
  if (field(file, key) == concat(known)) return;
  throw InputError("its ", key, " is ", quote(field(file, key)), " and this release reads ", known,
                   "; a newer StoneZero may open it");
}

std::shared_ptr<const Game> read_game(const TensorFile& file) {
  RuleOptions rules;
  for (const auto rule : words(field(file, "rules"))) rules.insert(key_and_value(rule, "a rule"));
  return make_game(field(file, "game"), rules);
}

Net read_net(const TensorFile& file, const NetShape& shape) {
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
  file.metadata = {{"format", std::string(kFormat)},
                   {"format_version", concat(kFormatVersion)},
                   {"game", std::string(model.game->info().name)},
                   {"rules", rules_text(model.game->rules())},
                   {"feature_version", concat(model.game->info().feature_version)},
                   {"net", model.net->shape.text()}};
  const std::vector<TensorSpec> specs = tensor_specs(model.net->shape);
  for (size_t i = 0; i < specs.size(); ++i) {
    const auto* bytes = reinterpret_cast<const char*>(model.net->tensors[i].data());
    file.tensors[specs[i].name] = {specs[i].shape, {bytes, specs[i].size() * sizeof(float)}};
  }
  file.metadata["checksum"] = checksum(file);
  return write_safetensors(file);
}

Model decode_model(std::string_view bytes) {
  const TensorFile file = read_safetensors(bytes);
  if (field(file, "format") != kFormat) {
    throw InputError("not a StoneZero model: its format is ", quote(field(file, "format")));
  }
  check_version(file, "format_version", kFormatVersion);
  if (field(file, "checksum") != checksum(file)) {
    throw InputError("the file is damaged: its checksum does not match");
  }
  const auto game = read_game(file);
  check_version(file, "feature_version", game->info().feature_version);
  const NetShape shape = NetShape::parse(field(file, "net"), game->info());
  return {game, std::make_shared<Net>(read_net(file, shape))};
}

void save_model(const Model& model, const std::filesystem::path& path) {
  write_file_atomically(path, encode_model(model));
}

Model load_model(const std::filesystem::path& path) {
  std::error_code unreadable;  // read_file reports it
  const auto file = std::filesystem::is_directory(path, unreadable) ? path / kRunModelName : path;
  const std::string bytes = read_file(file, kMaxModelBytes);
  try {
    return decode_model(bytes);
  } catch (const InputError& error) {
    throw InputError(file.string(), ": ", error.what());
  }
}

Model load_model(const std::filesystem::path& path, const Game& game) {
  Model model = load_model(path);
  if (model.game->info().name != game.info().name) {
    throw InputError(path.string(), ": this model plays ", model.game->info().name, ", not ",
                     game.info().name);
  }
  return model;
}

}  // namespace stonezero
