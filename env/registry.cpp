#include "env/registry.h"

#include <algorithm>

#include "core/error.h"
#include "core/log.h"
#include "env/files/standard_games.h"

namespace stonezero {

// The build writes game_list.inc from the list in CMakeLists.txt.
#define STONEZERO_BUILT_IN(folder) GameEntry folder##_entry();
#include "game_list.inc"
#undef STONEZERO_BUILT_IN

namespace {

std::vector<GameEntry> entries() {
#define STONEZERO_BUILT_IN(folder) folder##_entry(),
  return {
#include "game_list.inc"
  };
#undef STONEZERO_BUILT_IN
}

std::shared_ptr<const Game> built_in(std::string_view name, const RuleOptions& options) {
  for (const GameEntry& entry : entries()) {
    if (entry.name == lower(trim(name))) return entry.make(options);
  }
  return nullptr;
}

InputError unknown_game(std::string_view name, std::string_view more) {
  return {"unknown game {}{}; the games are {}{}", quote(name), suggestion(name, game_names()),
          join(game_names(), ", "), more};
}

}  // namespace

std::vector<std::string> game_names() {
  std::vector<std::string> names = built_in_names();
  std::ranges::move(standard_names(), std::back_inserter(names));
  return names;
}

std::vector<std::string> built_in_names() {
  std::vector<std::string> names;
  for (const GameEntry& entry : entries()) names.emplace_back(entry.name);
  return names;
}

bool is_game_file(std::string_view text) {
  const std::string ending = lower(std::filesystem::path(text).extension().string());
  return ending == ".cpp" || ending == ".cc" || ending == ".cxx";
}

std::shared_ptr<const Game> make_game(std::string_view name, const RuleOptions& options) {
  if (is_game_file(name)) return load_game_file(name, options, built_in_names());
  if (auto game = built_in(name, options)) return game;
  if (auto game = standard_game(lower(trim(name)), options)) return game;
  if (auto game = named_game(lower(trim(name)), options)) return game;
  const std::string others = other_games(name);
  throw unknown_game(name, others.empty() ? "" : ", and " + others);
}

std::shared_ptr<const Game> name_game_file(const std::filesystem::path& path) {
  if (is_game_file(path.string())) return make_game(path.string());
  if (auto game = standard_game(lower(path.string()), {})) return game;
  throw InputError("{} is not a game file, whose name ends in .cpp", quote(path.string()));
}

std::shared_ptr<const Game> find_game(const GameId& id) {
  if (id.fingerprint.empty()) {
    if (auto game = built_in(id.name, id.rules)) return game;
    if (auto game = standard_game(id.name, id.rules)) return game;
    throw unknown_game(id.name, "");
  }
  if (auto game = built_game(id)) return game;
  if (auto game = named_game(id.name, id.rules)) {
    warn(formatted("the rules of {} were edited since this was stored", id.name));
    return game;
  }
  throw InputError(
      "its game, {}, is a game file that is not built here with the same rules; name "
      "the file with --game FILE",
      quote(id.name));
}

}  // namespace stonezero
