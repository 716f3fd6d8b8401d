#pragma once

#include <optional>

#include "env/game.h"

namespace stonezero {

struct QuickWin {
  Action action;
  int actions;  // until the game ends, against the best defence
};

// The mover's quickest forced win of at most `longest` actions, by a brief exhaustive search. It
// gives up after a thousand positions, but never misses a win at once.
std::optional<QuickWin> quick_win(const Game& game, const State& state, int longest);

}  // namespace stonezero
