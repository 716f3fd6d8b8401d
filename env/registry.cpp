#include "env/registry.h"

#include "core/error.h"

namespace stonezero {

// The build writes game_list.inc from the list in CMakeLists.txt.
#define STONEZERO_GAME(folder) GameEntry folder##_entry();
#include "game_list.inc"
#undef STONEZERO_GAME

namespace {

std::vector<GameEntry> entries() {
#define STONEZERO_GAME(folder) folder##_entry(),
  return {
#include "game_list.inc"
  };
#undef STONEZERO_GAME
}

}  // namespace

std::vector<std::string> game_names() {
  std::vector<std::string> names;
  for (const GameEntry& entry : entries()) names.emplace_back(entry.name);
  return names;
}

std::shared_ptr<const Game> make_game(std::string_view name, const RuleOptions& options) {
  for (const GameEntry& entry : entries()) {
    if (entry.name == lower(trim(name))) return entry.make(options);
  }
  throw InputError("unknown game {}{}; the games are {}", quote(name),
                   suggestion(name, game_names()), join(game_names(), ", "));
}

}  // namespace stonezero
