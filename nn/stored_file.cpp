#include "nn/stored_file.h"

#include "core/checksum.h"
#include "core/error.h"
#include "env/registry.h"

namespace stonezero {
namespace {

std::string name_of(StoredFormat format) { return formatted("stonezero-{}", format.kind); }

}  // namespace

std::string stored_checksum(const TensorFile& file) {
  uint32_t crc = 0;
  for (const auto& [key, value] : file.metadata) {
    if (key != "checksum") crc = crc32(formatted("{}={}\n", key, value), crc);
  }
  for (const auto& [name, tensor] : file.tensors) crc = crc32(tensor.bytes, crc);
  return formatted("crc32:{:08x}", crc);
}

const std::string& StoredFile::field(const std::string& key) const {
  const auto found = file.metadata.find(key);
  if (found == file.metadata.end()) {
    throw InputError("not a StoneZero {}: its metadata has no '{}'", format.kind, key);
  }
  return found->second;
}

void StoredFile::check_version(const std::string& key, int known) const {
  if (field(key) == std::to_string(known)) return;
  throw InputError("its {} is {} and this release reads {}; a newer StoneZero may open it", key,
                   quote(field(key)), known);
}

std::string write_stored(StoredFormat format, const Game& game, TensorFile file) {
  file.metadata["format"] = name_of(format);
  file.metadata["format_version"] = std::to_string(format.version);
  const GameId id = game.id();
  file.metadata["game"] = id.name;
  file.metadata["rules"] = rules_text(id.rules);
  if (!id.fingerprint.empty()) file.metadata["game_fingerprint"] = id.fingerprint;
  file.metadata["feature_version"] = std::to_string(game.info().feature_version);
  file.metadata["checksum"] = stored_checksum(file);
  return write_safetensors(file);
}

StoredFile read_stored(StoredFormat format, std::string_view bytes) {
  StoredFile stored = {format, read_safetensors(bytes), nullptr};
  if (stored.field("format") != name_of(format)) {
    throw InputError("not a StoneZero {}: its format is {}", format.kind,
                     quote(stored.field("format")));
  }
  stored.check_version("format_version", format.version);
  if (stored.field("checksum") != stored_checksum(stored.file)) {
    throw InputError("the file is damaged: its checksum does not match");
  }
  const bool of_game_file = stored.file.metadata.contains("game_fingerprint");
  stored.game = find_game({stored.field("game"), parse_rules(stored.field("rules")),
                           of_game_file ? stored.field("game_fingerprint") : ""});
  return stored;
}

}  // namespace stonezero
