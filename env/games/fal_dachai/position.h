#pragma once

#include <array>

#include "env/games/fal_dachai/actions.h"

namespace stonezero::fal_dachai {

constexpr int kStonesPlaced = 5;  // of each colour, on the board at the start
constexpr int kMostStones = kStonesPlaced + 3;

// One colour's stones that are off the board.
struct Reserve {
  uint8_t hand;
  uint8_t bank;
  uint8_t home;
};

struct Position {
  std::array<Bitboard, 2> stones;  // Red's, White's
  std::array<Reserve, 2> reserves;
  uint8_t side;
  uint8_t chain;   // the stone in mid-chain, or kNoSquare
  uint64_t turns;  // completed

  Bitboard own() const { return stones[side]; }
  Bitboard enemy() const { return stones[side ^ 1]; }
  Bitboard occupied() const { return stones[0] | stones[1]; }
  bool in_chain() const { return chain != kNoSquare; }

  // Those of `prey` that one of `takers` can hop over in a direction of kTakeSteps.
  Bitboard victims(Bitboard takers, Bitboard prey, int direction) const {
    const int step = kTakeSteps[direction];
    return shift(takers, step) & prey & ~shift(occupied(), -step);
  }
};

}  // namespace stonezero::fal_dachai
