// Fal Dachai action numbers. The kinds are the placement, eight knight moves, eight takes, stop and
// pass. Squares are 8 * rank + file; the eighth file is always empty, so a step off the side lands
// there and not on the next rank.
#pragma once

#include <array>

#include "env/bitboard/action_kinds.h"

namespace stonezero::fal_dachai {

constexpr Bitboard kBoard = 0x007F7F7F7F7F7F7F;
constexpr uint8_t kNoSquare = 63;  // off the board

constexpr Action kFirstKnightMove = 49;
constexpr Action kFirstTake = kFirstKnightMove + 240;
constexpr Action kStop = kFirstTake + 312;
constexpr Action kPass = kStop + 1;
constexpr int kActions = kPass + 1;

constexpr int kFirstKnightKind = 1;
constexpr int kFirstTakeKind = kFirstKnightKind + 8;
constexpr int kStopKind = kFirstTakeKind + 8;
constexpr int kPassKind = kStopKind + 1;
using Kinds = std::array<Bitboard, kPassKind + 1>;

constexpr std::array<int, 8> kKnightSteps = {-17, -15, -10, -6, 6, 10, 15, 17};
constexpr std::array<int, 8> kTakeSteps = {-8, -1, 1, 8, -9, -7, 7, 9};  // orthogonal ones first

struct Move {
  uint8_t from = kNoSquare;
  uint8_t to = kNoSquare;  // kNoSquare for a take that goes home
  uint8_t taken = kNoSquare;
  bool operator==(const Move&) const = default;
};

// Each is by direction.
struct Square {
  std::array<uint8_t, 8> knight_targets{};  // or kNoSquare
  std::array<Action, 8> knight_moves{};
  std::array<Action, 8> takes{};
};

struct Tables {
  Kinds kinds{};
  std::array<Move, kActions> moves{};
  std::array<Square, 64> squares{};
};

constexpr bool on_board(int square) { return square >= 0 && square < 64 && has(kBoard, square); }
constexpr Action placement(int square) { return static_cast<Action>(square - (square / 8)); }

inline constexpr Tables kTables = [] {
  Tables tables;
  for (Square& square : tables.squares) square.knight_targets.fill(kNoSquare);
  Action action = 0;
  // Numbers a kind's actions. move_from(square) gives each one's move.
  const auto add_kind = [&](int kind, int step, const auto& move_from) {
    const int files = ((step + 28) % 8) - 4;
    Bitboard sources = tables.kinds[kind] = squares_with_room(7, files, (step - files) / 8);
    for (; sources != 0; ++action) {
      tables.moves[action] = move_from(static_cast<uint8_t>(pop_lowest(sources)));
    }
  };
  add_kind(0, 0, [](uint8_t to) { return Move{kNoSquare, to, kNoSquare}; });
  for (int direction = 0; direction < 8; ++direction) {
    add_kind(kFirstKnightKind + direction, kKnightSteps[direction], [&](uint8_t from) {
      const auto to = static_cast<uint8_t>(from + kKnightSteps[direction]);
      tables.squares[from].knight_targets[direction] = to;
      tables.squares[from].knight_moves[direction] = action;
      return Move{from, to, kNoSquare};
    });
  }
  for (int direction = 0; direction < 8; ++direction) {
    add_kind(kFirstTakeKind + direction, kTakeSteps[direction], [&](uint8_t from) {
      const int taken = from + kTakeSteps[direction];
      const int to = taken + kTakeSteps[direction];
      tables.squares[from].takes[direction] = action;
      return Move{from, on_board(to) ? static_cast<uint8_t>(to) : kNoSquare,
                  static_cast<uint8_t>(taken)};
    });
  }
  tables.kinds[kStopKind] = tables.kinds[kPassKind] = bit(27);  // they count as the centre's
  return tables;
}();

static_assert(first_action(kTables.kinds, kFirstTakeKind) == kFirstTake &&
              first_action(kTables.kinds, kStopKind) == kStop);

// Bit 0 of the symmetry mirrors files, bit 1 mirrors ranks, bit 2 then swaps the two.
constexpr uint8_t transform_square(int square, int symmetry) {
  if (square == kNoSquare) return kNoSquare;
  const int file = (symmetry & 1) != 0 ? 6 - (square % 8) : square % 8;
  const int rank = (symmetry & 2) != 0 ? 6 - (square / 8) : square / 8;
  return static_cast<uint8_t>((symmetry & 4) != 0 ? (8 * file) + rank : (8 * rank) + file);
}

}  // namespace stonezero::fal_dachai
