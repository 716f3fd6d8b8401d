// Stones! action numbers, on the board as the mover sees it (moving up). For each square in turn:
// up-left by distance, up-right by distance, the jump left, the jump right; on-board ones only.
// A slide and a jump between the same two squares share a number.
#pragma once

#include <algorithm>
#include <array>

#include "core/bits.h"
#include "env/types.h"

namespace stonezero::stones {

constexpr int kActions = 376;
constexpr std::array<int, 4> kSteps = {7, 9, -1, 1};  // the directions, in the order above

struct Move {
  Bitboard over = 0;  // the last square passed over, if any
  uint8_t from = 0;
  uint8_t to = 0;
};

struct Square {
  std::array<Bitboard, 2> diagonals{};
  std::array<Action, 4> first_action{};  // by direction
};

struct Tables {
  std::array<Move, kActions> moves{};
  std::array<Square, 64> squares{};
};

inline constexpr Tables kTables = [] {
  Tables tables;
  Action action = 0;
  for (int from = 0; from < 64; ++from) {
    for (int direction = 0; direction < 4; ++direction) {
      const bool diagonal = direction < 2;
      const int to_edge = direction % 2 == 0 ? from % 8 : 7 - (from % 8);
      const int farthest = std::min(to_edge, diagonal ? 7 - (from / 8) : 2);
      tables.squares[from].first_action[direction] = action;
      for (int distance = diagonal ? 1 : 2; distance <= farthest; ++distance) {
        const int to = from + (distance * kSteps[direction]);
        if (diagonal) tables.squares[from].diagonals[direction] |= bit(to);
        tables.moves[action++] = {distance > 1 ? bit(to - kSteps[direction]) : 0,
                                  static_cast<uint8_t>(from), static_cast<uint8_t>(to)};
      }
    }
  }
  return tables;
}();

static_assert(kTables.moves.back().from == 63, "every number is in use");

}  // namespace stonezero::stones
