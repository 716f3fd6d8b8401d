// Whether a run may go on with a game file that is not the one that it began with.
#pragma once

#include <filesystem>
#include <string>

#include "env/game.h"
#include "selfplay/settings.h"

namespace stonezero {

// `stored` and `selfplay` are from the config, and `game` is of `file`. An edit that random games
// do not show is tried on the run's own games, and accepted with a warning if they go as they did.
// Any other throws an InputError. A run that has not recorded its code is always tried so.
void check_edit(const std::filesystem::path& run, const GameId& stored,
                const SelfPlayConfig& selfplay, const Game& game, const std::string& file);

}  // namespace stonezero
