// Boards and their stones, as they cross a game's table.
#pragma once

#include <cstdint>
#include <span>

#include "env/include/stonezero/description.h"

namespace stonezero {

using abi::counter_of;
using abi::kNobody;
using abi::stone_code;

// 0 if the description has no such stone.
char stone_letter(const contract::Description& game, uint8_t code);

// Moves all that is on each square of a board to its image.
void map_squares(const abi::Board& board, std::span<const uint16_t> images, abi::Board& out);
// Gives each player's stones and counters to the one so many seats later.
void pass_round(const contract::Description& game, int seats_on, abi::Board& board);
bool same_board(const abi::Board& a, const abi::Board& b);

}  // namespace stonezero
