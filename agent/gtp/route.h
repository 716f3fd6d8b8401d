// The protocol has no command for a position, so an engine is led to one by moves.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "env/game.h"

namespace stonezero {

using GtpCommands = std::vector<std::string>;

std::string_view colour_text(Player player);

// Legal play from one state to the other, in which no stone is placed but on a square that has one
// in the end. Nothing if a short search finds none.
std::optional<GtpCommands> moves_between(const Game& game, const State& from, const State& to);

// Each stone as a move on an empty board. If a square is marked as "ko", the last of them makes it
// so.
GtpCommands placements(const Game& game, const State& state);

}  // namespace stonezero
