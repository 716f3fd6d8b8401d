#pragma once

#include "core/json.h"
#include "env/game.h"

namespace stonezero {

constexpr int kMostPuzzles = 999'999;

// A position from a quick game, in which just one action forces a win in two or three turns. It
// comes with every winning continuation against the longest defence, as docs/web.md describes. No
// net has a part in it, so a number gives the same puzzle everywhere. Throws an InputError if the
// search finds none.
Json puzzle_json(const Game& game, int number);

}  // namespace stonezero
