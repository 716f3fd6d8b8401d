// Stones! action numbers, on the board as the mover sees it (moving up). The kinds are up-left by
// distance, up-right by distance, the jump left and the jump right. A slide and a jump between the
// same two squares share a number.
#pragma once

#include <array>

#include "env/bitboard/action_kinds.h"

namespace stonezero::stones {

constexpr int kActions = 376;
constexpr std::array<int, 4> kSteps = {7, 9, -1, 1};  // the directions, in the order above
constexpr int kFarthest = 7;

constexpr int kind_of(int direction, int distance) {
  return direction < 2 ? (direction * kFarthest) + distance - 1 : (2 * kFarthest) + direction - 2;
}

struct Move {
  Bitboard over = 0;  // the last square passed over, if any
  uint8_t from = 0;
  uint8_t to = 0;
};

struct Square {
  std::array<Bitboard, 2> diagonals{};
  // By distance, from 1. The spare places let a generator read past the edge.
  std::array<std::array<Action, kFarthest + 2>, 2> diagonal_actions{};
  std::array<Action, 2> side_jumps{};
};

struct Tables {
  std::array<Bitboard, (2 * kFarthest) + 2> kinds{};
  std::array<Move, kActions> moves{};
  std::array<Square, 64> squares{};
};

inline constexpr Tables kTables = [] {
  Tables tables;
  Action action = 0;
  const auto add_kind = [&](int direction, int distance) {
    const bool diagonal = direction < 2;
    Bitboard sources =
        squares_with_room(8, direction % 2 == 0 ? -distance : distance, diagonal ? distance : 0);
    tables.kinds[kind_of(direction, distance)] = sources;
    for (; sources != 0; ++action) {
      const int from = pop_lowest(sources);
      const int to = from + (distance * kSteps[direction]);
      tables.moves[action] = {distance > 1 ? bit(to - kSteps[direction]) : 0,
                              static_cast<uint8_t>(from), static_cast<uint8_t>(to)};
      if (diagonal) {
        tables.squares[from].diagonals[direction] |= bit(to);
        tables.squares[from].diagonal_actions[direction][distance - 1] = action;
      } else {
        tables.squares[from].side_jumps[direction - 2] = action;
      }
    }
  };
  for (const int direction : {0, 1}) {
    for (int distance = 1; distance <= kFarthest; ++distance) add_kind(direction, distance);
  }
  for (const int direction : {2, 3}) add_kind(direction, 2);
  return tables;
}();

}  // namespace stonezero::stones
