// How actions are numbered. A kind of action, such as "two squares up and left", has the squares
// that it could ever be played from. Numbers run kind by kind, and in a kind square by square.
#pragma once

#include <span>

#include "core/bits.h"
#include "env/types.h"

namespace stonezero {

constexpr Action first_action(std::span<const Bitboard> kinds, size_t kind) {
  int action = 0;
  for (const Bitboard squares : kinds.first(kind)) action += count(squares);
  return static_cast<Action>(action);
}

template <size_t Actions>
constexpr std::array<ActionSite, Actions> sites_of(std::span<const Bitboard> kinds, int files) {
  std::array<ActionSite, Actions> sites{};
  size_t action = 0;
  for (size_t kind = 0; kind < kinds.size(); ++kind) {
    for (Bitboard squares = kinds[kind]; squares != 0;) {
      const int square = pop_lowest(squares);
      sites[action++] = {static_cast<uint16_t>(kind),
                         static_cast<uint16_t>(((square / 8) * files) + (square % 8))};
    }
  }
  return sites;
}

// The squares of a board from which a step of so many files and ranks stays on it.
constexpr Bitboard squares_with_room(int side, int files, int ranks) {
  const auto inside = [side](int line) { return line >= 0 && line < side; };
  Bitboard squares = 0;
  for (int rank = 0; rank < side; ++rank) {
    for (int file = 0; file < side; ++file) {
      if (inside(file + files) && inside(rank + ranks)) squares |= bit((8 * rank) + file);
    }
  }
  return squares;
}

}  // namespace stonezero
