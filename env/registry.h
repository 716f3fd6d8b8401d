#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "env/game.h"

namespace stonezero {

// Each folder under games/ defines `GameEntry <folder>_entry()`.
struct GameEntry {
  std::string_view name;
  std::shared_ptr<const Game> (*make)(const RuleOptions&);
};

std::vector<std::string> game_names();

// The name ignores letter case. Throws an InputError for an unknown game or a bad option.
std::shared_ptr<const Game> make_game(std::string_view name, const RuleOptions& options = {});

}  // namespace stonezero
