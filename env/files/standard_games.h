// The library of standard games: plain game files that are linked in, and so need no compiler.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "env/game.h"

namespace stonezero {

std::vector<std::string> standard_names();

// Null if there is none of that name. It lasts as long as the process. Any thread may call it.
std::shared_ptr<const Game> standard_game(std::string_view name, const RuleOptions& options);

// Null unless one has that name and, under those options, that fingerprint.
std::shared_ptr<const Game> standard_game(const GameId& id);

}  // namespace stonezero
