#pragma once

#include <cstdint>
#include <vector>

#include "env/game.h"

namespace stonezero {

// As a number of opening moves: enough for 2,000 openings, in both cases.
constexpr int kSoundOpenings = -1;  // they keep the start's result, if a short search proves it
constexpr int kAnyOpenings = -2;

// An unfinished position for each of a match's pairs of games. Each is `moves` random actions after
// the next of `starts`, which come round again when they run out, or after a new game if there are
// none. With `moves` below 0, `starts` are taken as they are. Any `lines` gain each one's actions.
States pick_openings(const Game& game, StateSpan starts, int moves, int pairs, uint64_t seed,
                     std::vector<std::vector<Action>>* lines = nullptr);

}  // namespace stonezero
