// The parts of position text that all games share. Squares here are 8 * rank + file.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/bits.h"
#include "env/types.h"

namespace stonezero {

std::string square_name(int square);
std::optional<int> parse_square(std::string_view text, const GameInfo& info);

// The space-separated fields of a position, one for each of `names`. Throws an InputError.
std::vector<std::string_view> position_fields(std::string_view text,
                                              const std::vector<std::string_view>& names);

// One bitboard for each of `letters`. Throws an InputError.
std::vector<Bitboard> parse_board(std::string_view text, std::string_view letters,
                                  const GameInfo& info);
std::string board_text(std::span<const Bitboard> boards, std::string_view letters,
                       const GameInfo& info);

// `letters` holds the first player's, then the second's. Throws an InputError.
Player parse_side(std::string_view text, std::string_view letters);

}  // namespace stonezero
