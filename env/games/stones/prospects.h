// What the rules say of a position beyond its stones, for the net's features.
#pragma once

#include "env/games/stones/position.h"

namespace stonezero::stones {

// What the side going up could do on its turn.
struct Prospects {
  Bitboard pins;     // opposing stones that it can jump
  Bitboard frees;    // its pinned stones that it can jump
  Bitboard scorers;  // its stones with a clear slide to the far rank
  Bitboard stuck;    // its unpinned stones, short of the far rank, that cannot slide
};

inline Prospects prospects(const Position& p) {
  Bitboard jumped = 0;
  Bitboard clear = 0;
  Bitboard sliders = 0;
  for (int direction = 0; direction < 4; ++direction) {
    const int way = kSteps[direction];
    const Bitboard room = shift(p.empty() & step(~Bitboard{0}, direction), -way);  // behind it
    Bitboard reach = p.free();
    if (direction < 2) {
      // Both fills double their range in each round.
      Bitboard forward = p.empty() & step(~Bitboard{0}, direction);
      Bitboard back = room;
      Bitboard homeward = kFarRank;
      for (int range = way; range <= 4 * way; range *= 2) {
        reach |= forward & (reach << range);
        forward &= forward << range;
        homeward |= back & (homeward >> range);
        back &= back >> range;
      }
      clear |= homeward;
      sliders |= room;
    }
    jumped |= step(reach, direction) & p.jumpable() & room;
  }
  const Bitboard runners = p.free() & ~kFarRank;
  return {jumped & p.enemy, jumped & p.own, runners & clear, runners & ~sliders};
}

// Summed over the stones.
inline int ranks_to_go(Bitboard stones) {
  return count(stones & 0x00FF00FF00FF00FF) + (2 * count(stones & 0x0000FFFF0000FFFF)) +
         (4 * count(stones & 0x00000000FFFFFFFF));
}

}  // namespace stonezero::stones
