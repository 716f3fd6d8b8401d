#include "formats/stored_file.h"

#include <algorithm>

#include "core/checksum.h"
#include "core/error.h"
#include "env/registry.h"
#include "formats/module_file.h"

namespace stonezero {
namespace {

std::string name_of(StoredFormat format) { return formatted("stonezero-{}", format.kind); }

using Metadata = std::map<std::string, std::string>;

// A game file's options and edits can change these, so its stored files record them.
Metadata sizes_of(const GameInfo& info) {
  return {{"board", formatted("{}x{}", info.files, info.ranks)},
          {"actions", std::to_string(info.actions)},
          {"features", std::to_string(info.features)}};
}

// These go into messages before any game has vouched for them.
void check_printable(const Metadata& metadata) {
  for (const char* key : {"game", "rules", "board", "actions", "features"}) {
    const auto found = metadata.find(key);
    const auto control = [](unsigned char letter) { return letter < ' '; };
    if (found != metadata.end() && std::ranges::any_of(found->second, control)) {
      throw InputError("its {} is {}", key, quote(found->second));
    }
  }
}

void check_same_game(StoredFormat format, const GameId& id, const Game& game) {
  if (id.name != game.info().name) {
    throw InputError("this {} plays {}, not {}", format.kind, id.name, game.info().name);
  }
  if (id.fingerprint.empty() == game.fingerprint().empty()) return;
  const auto kind = [](bool built_in) { return built_in ? "the built-in game" : "a game file"; };
  throw InputError("this {} plays {} named {}, not {} of that name", format.kind,
                   kind(id.fingerprint.empty()), id.name, kind(game.fingerprint().empty()));
}

GameInfo info_as_stored(const Metadata& stored, GameInfo info) {
  const auto version = stored.find("feature_version");
  if (version == stored.end() || version->second != "1" || info.former_features.empty())
    return info;
  info.features = info.former_features.back() + 1;
  info.feature_version = 1;
  return info;
}

void check_sizes(StoredFormat format, const GameId& id, const Metadata& stored, const Game& game) {
  std::vector<std::string> differences;
  for (const auto& [key, size] : sizes_of(info_as_stored(stored, game.info()))) {
    const auto found = stored.find(key);
    if (found == stored.end() || found->second == size) continue;
    differences.push_back(
        formatted("{} ({} in the {}, {} in the game)", key, found->second, format.kind, size));
  }
  if (differences.empty()) return;
  const bool other_options = !id.rules.empty() && id.rules != game.rules();
  throw InputError("this {} does not fit {}: they differ in {}; {}", format.kind, game.info().name,
                   join(differences, ", "),
                   other_options ? "it was made with the rules " + rules_text(id.rules)
                                 : "the rules were edited since it was made");
}

void check_inputs(StoredFormat format, const GameId& id, const Game& game) {
  if (!id.edition.known() || !game.edit_since(id).inputs) return;
  throw InputError(
      "this {} does not fit {}: the net's inputs or actions have changed their order or meaning "
      "since it was made",
      format.kind, game.info().name);
}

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

GameInfo StoredFile::info() const { return info_as_stored(file.metadata, game->info()); }

void StoredFile::check_version(const std::string& key, int known) const {
  if (field(key) == std::to_string(known)) return;
  throw InputError("its {} is {} and this release reads {}; a newer StoneZero may open it", key,
                   quote(field(key)), known);
}

std::string write_stored(StoredFormat format, const Game& game, TensorFile file) {
  return write_stored(format, game.id(), game.info(), std::move(file));
}

std::string write_stored(StoredFormat format, const GameId& id, const GameInfo& info,
                         TensorFile file) {
  file.metadata["format"] = name_of(format);
  file.metadata["format_version"] = std::to_string(format.version);
  file.metadata["game"] = id.name;
  file.metadata["rules"] = rules_text(id.rules);
  if (!id.fingerprint.empty()) {
    file.metadata["game_fingerprint"] = id.fingerprint;
    if (id.edition.known()) file.metadata["game_edition"] = id.edition.text();
    file.metadata.merge(sizes_of(info));
  }
  file.metadata["feature_version"] = std::to_string(info.feature_version);
  file.metadata["checksum"] = stored_checksum(file);
  return write_safetensors(file);
}

StoredFile read_stored(StoredFormat format, std::string_view bytes, const Game* game) {
  StoredFile stored = {format, read_safetensors(bytes), {}, nullptr};
  if (format.kind == "model" && stored.field("format") == name_of(kModuleFormat)) {
    throw InputError(
        "it holds the weights of a torch module, which plays only in Python, by "
        "stonezero.load_run(folder, net=module).bot");
  }
  if (stored.field("format") != name_of(format)) {
    throw InputError("not a StoneZero {}: its format is {}", format.kind,
                     quote(stored.field("format")));
  }
  const int64_t version = parse_integer(stored.field("format_version")).value_or(0);
  if (version >= 1 && version < format.version) stored.format.version = static_cast<int>(version);
  stored.check_version("format_version", stored.format.version);
  if (stored.field("checksum") != stored_checksum(stored.file)) {
    throw InputError("the file is damaged: its checksum does not match");
  }
  const bool of_game_file = stored.file.metadata.contains("game_fingerprint");
  if (of_game_file) check_printable(stored.file.metadata);
  stored.id = {stored.field("game"), parse_rules(stored.field("rules")),
               of_game_file ? stored.field("game_fingerprint") : ""};
  if (of_game_file && stored.file.metadata.contains("game_edition")) {
    stored.id.edition = Edition::parse(stored.field("game_edition"));
  }
  if (game == nullptr || stored.id.fingerprint.empty()) stored.game = find_game(stored.id);
  if (stored.id.fingerprint.empty()) stored.id = stored.game->id();  // with options added since
  if (game != nullptr) {
    check_same_game(format, stored.id, *game);
    stored.game = game->with_rules(game->rules());
  }
  if (of_game_file) check_sizes(format, stored.id, stored.file.metadata, *stored.game);
  check_inputs(format, stored.id, *stored.game);
  return stored;
}

void check_fits(StoredFormat format, const GameId& id, const GameInfo& info, const Game& game) {
  check_same_game(format, id, game);
  check_sizes(format, id, sizes_of(info), game);
  check_inputs(format, id, game);
}

}  // namespace stonezero
