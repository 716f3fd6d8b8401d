// A position laid out for people.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "env/game.h"

namespace stonezero {

// The far rank first. Each square is its stone's letter in the notation, or '.'.
std::vector<std::string> board_rows(const Game& game, const State& state);

// With coordinates, and the game's summary below. `paint`, if given, dresses a stone's letter.
std::string picture(const Game& game, const State& state,
                    const std::function<std::string(char)>& paint = {});

}  // namespace stonezero
