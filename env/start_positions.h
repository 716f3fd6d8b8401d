// A file of positions for games to start from, which docs/formats.md specifies.
#pragma once

#include <filesystem>
#include <string_view>

#include "env/game.h"

namespace stonezero {

// Of the file, and also of its positions as states.
constexpr size_t kMaxStartPositionsBytes = size_t{256} << 20;
constexpr size_t kMaxStartPositions = 500'000;

// At least one position, all unfinished, in the file's order. Both throw an InputError that gives
// the line at fault, and the second names the file too.
States decode_start_positions(const Game& game, std::string_view bytes);
States load_start_positions(const Game& game, const std::filesystem::path& path);

}  // namespace stonezero
