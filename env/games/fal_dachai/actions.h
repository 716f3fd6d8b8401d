// Fal Dachai action numbers: placements by square, knight moves and then takes by square and
// direction (on-board ones only), stop, pass. Squares are 8 * rank + file; the eighth file is
// always empty, so a step off the side lands there and not on the next rank.
#pragma once

#include <array>

#include "core/bits.h"
#include "env/types.h"

namespace stonezero::fal_dachai {

constexpr Bitboard kBoard = 0x007F7F7F7F7F7F7F;
constexpr uint8_t kNoSquare = 63;  // off the board

constexpr Action kFirstKnightMove = 49;
constexpr Action kFirstTake = kFirstKnightMove + 240;
constexpr Action kStop = kFirstTake + 312;
constexpr Action kPass = kStop + 1;
constexpr int kActions = kPass + 1;

constexpr std::array<int, 8> kTakeSteps = {-8, -1, 1, 8, -9, -7, 7, 9};  // orthogonal ones first

struct Move {
  uint8_t from = kNoSquare;
  uint8_t to = kNoSquare;  // kNoSquare for a take that goes home
  uint8_t taken = kNoSquare;
  bool operator==(const Move&) const = default;
};

struct Square {
  std::array<uint8_t, 8> knight_targets{};  // in action order, then kNoSquare
  Action first_knight_move = 0;
  std::array<Action, 8> takes{};  // by direction
};

struct Tables {
  std::array<Move, kActions> moves{};
  std::array<Square, 64> squares{};
};

constexpr bool on_board(int square) { return square >= 0 && square < 64 && has(kBoard, square); }
constexpr Action placement(int square) { return static_cast<Action>(square - (square / 8)); }

inline constexpr Tables kTables = [] {
  Tables tables;
  Action knight_move = kFirstKnightMove;
  Action take = kFirstTake;
  for (uint8_t from = 0; from < 64; ++from) {
    if (!on_board(from)) continue;
    Square& square = tables.squares[from];
    tables.moves[placement(from)].to = from;

    square.first_knight_move = knight_move;
    square.knight_targets.fill(kNoSquare);
    for (uint8_t to = 0; to < 64; ++to) {
      const int area = ((to % 8) - (from % 8)) * ((to / 8) - (from / 8));
      if (!on_board(to) || (area != 2 && area != -2)) continue;
      square.knight_targets[knight_move - square.first_knight_move] = to;
      tables.moves[knight_move++] = {from, to, kNoSquare};
    }

    for (int direction = 0; direction < 8; ++direction) {
      const int taken = from + kTakeSteps[direction];
      const int to = taken + kTakeSteps[direction];
      if (!on_board(taken)) continue;
      square.takes[direction] = take;
      tables.moves[take++] = {from, on_board(to) ? static_cast<uint8_t>(to) : kNoSquare,
                              static_cast<uint8_t>(taken)};
    }
  }
  return tables;
}();

static_assert(kTables.moves[kFirstTake - 1].from == 54 && kTables.moves[kStop - 1].from == 54,
              "every number is in use");

// Bit 0 of the symmetry mirrors files, bit 1 mirrors ranks, bit 2 then swaps the two.
constexpr uint8_t transform_square(int square, int symmetry) {
  if (square == kNoSquare) return kNoSquare;
  const int file = (symmetry & 1) != 0 ? 6 - (square % 8) : square % 8;
  const int rank = (symmetry & 2) != 0 ? 6 - (square / 8) : square / 8;
  return static_cast<uint8_t>((symmetry & 4) != 0 ? (8 * file) + rank : (8 * rank) + file);
}

}  // namespace stonezero::fal_dachai
