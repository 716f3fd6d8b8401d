#pragma once

#include <filesystem>

#include "env/include/stonezero/table.h"

namespace stonezero {

// Loads a compiled game, for good. Throws an InputError if it is none that this release can use.
const abi::Table& open_game_library(const std::filesystem::path& path);

}  // namespace stonezero
