#pragma once

#include "env/games/stones/actions.h"

namespace stonezero::stones {

constexpr Bitboard kNearRank = 0xFF;
constexpr Bitboard kFarRank = kNearRank << 56;
constexpr Bitboard kLeftFile = 0x0101010101010101;
constexpr Bitboard kRightFile = kLeftFile << 7;

// One square on in a direction of kSteps.
constexpr Bitboard step(Bitboard board, int direction) {
  return shift(board & ~(direction % 2 == 0 ? kLeftFile : kRightFile), kSteps[direction]);
}

// The board as the mover sees it: turned over when Black is to move, so the mover goes up.
struct Position {
  Bitboard own;
  Bitboard enemy;
  Bitboard pinned;
  uint64_t side;

  Bitboard free() const { return own & ~pinned; }
  Bitboard empty() const { return ~(own | enemy); }
  Bitboard jumpable() const { return (enemy & ~pinned) | (own & pinned); }
  int score() const { return count(free() & kFarRank); }
  Position turned() const {
    return {flip_ranks(enemy), flip_ranks(own), flip_ranks(pinned), side ^ 1};
  }
};

}  // namespace stonezero::stones
