#pragma once

#include <cstdint>

#include "env/game.h"

namespace stonezero {

// An unfinished position for each of a match's pairs of games. Each is `moves` random actions after
// the next of `starts`, which come round again when they run out, or after a new game if there are
// none. With `moves` at -1, `starts` are taken as they are, and a new game gets enough actions for
// 2,000 openings.
States pick_openings(const Game& game, StateSpan starts, int moves, int pairs, uint64_t seed);

}  // namespace stonezero
