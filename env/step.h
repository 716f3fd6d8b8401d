// What the batch environment hands to a game, to step many of its games in one call.
#pragma once

#include <cstdint>
#include <span>

#include "core/random.h"
#include "env/types.h"

namespace stonezero {

// Where a step writes. The caller owns the arrays, each with a row for every game.
struct StepOutput {
  std::span<uint8_t> observation;  // (N, planes, ranks, files), for the mover; may be empty
  std::span<uint8_t> action_mask;  // (N, actions)
  std::span<int8_t> player;        // to move, from 0
  std::span<float> reward;         // for the player who just acted; a solo game's gain in score
  std::span<uint8_t> terminated;   // a draw by the turn limit counts
  // Optional, shaped like `observation`. Only the rows of games that just ended are written.
  std::span<uint8_t> final_observation;
  std::span<float> payoffs;  // likewise: (N, seats), and only by a game file
};

// The games from row `first` to just before `end`. The arrays have a row for every game.
struct LiveGames {
  size_t first;
  size_t end;
  MutableStateSpan states;  // unfinished, with a player to move
  uint64_t* legal;          // (N, action_words): each state's legal actions, a bit each
  StateSpan starts;         // where a game restarts: one for all, or one for each
  Random* randoms;          // (N): the dice

  StateRef start(size_t row) const { return starts[starts.size() == 1 ? 0 : row]; }
};

}  // namespace stonezero
