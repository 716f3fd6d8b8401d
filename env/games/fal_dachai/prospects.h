// What the rules say of a position beyond its stones, for the net's features.
#pragma once

#include "env/games/fal_dachai/position.h"

namespace stonezero::fal_dachai {

constexpr Bitboard kInterior = 0x00003E3E3E3E3E00;

// What a side could do on its turn. A square is safe if no opposing stone could take one there.
struct Prospects {
  Bitboard prey;       // opposing stones that it can take
  Bitboard ways_home;  // those of them that it would go home over
  Bitboard attacks;    // safe squares that it can reach, and from which it could then take
  Bitboard forks;      // squares that it can reach, and from which it could take in two ways
  Bitboard havens;     // safe inner squares that its stones can move to
  Bitboard trapped;    // its stones that can move to none
};

constexpr Bitboard knight_reach(Bitboard stones) {
  const Bitboard one = ((stones << 1) | (stones >> 1)) & kBoard;
  const Bitboard two = ((((stones << 1) & kBoard) << 1) | (((stones >> 1) & kBoard) >> 1)) & kBoard;
  return ((one << 16) | (one >> 16) | (two << 8) | (two >> 8)) & kBoard;
}

// A take may use the first so many `directions` of kTakeSteps.
inline Prospects prospects(const Position& p, int side, int directions) {
  const Bitboard own = p.stones[side];
  const Bitboard enemy = p.stones[side ^ 1];
  Prospects found{};
  Bitboard unsafe = 0;
  for (int direction = 0; direction < 8; ++direction) {  // a fixed count, so that it unrolls
    if (direction >= directions) continue;
    const int step = kTakeSteps[direction];
    const Bitboard open = enemy & ~shift(p.occupied(), -step);
    found.prey |= shift(own, step) & open;
    found.ways_home |= shift(own, step) & open & ~shift(kBoard, -step);
    found.forks |= found.attacks & shift(open, -step);
    found.attacks |= shift(open, -step);
    unsafe |= p.victims(enemy, kBoard, direction);
  }
  const Bitboard empty = kBoard & ~p.occupied();
  const Bitboard reach = empty & (p.reserves[side].hand > 0 ? kBoard : knight_reach(own));
  found.attacks &= reach & ~unsafe;
  found.forks &= reach;
  found.havens = knight_reach(own) & empty & kInterior & ~unsafe;
  found.trapped = own & ~knight_reach(found.havens);
  return found;
}

}  // namespace stonezero::fal_dachai
