// A game as people write one down: its moves from the usual start, with or without numbers.
#pragma once

#include <string_view>

#include "agent/arena/game_record.h"

namespace stonezero {

// As against JSON. Throws an InputError that names the format, if it is SGF or PGN.
bool is_move_list(std::string_view text);

// Throws an InputError that gives the line at fault.
GameRecord read_move_list(const Game& game, std::string_view text);

}  // namespace stonezero
