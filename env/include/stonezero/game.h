// All that a StoneZero game file includes. docs/game-header.md is its reference, and
// `stonezero new NAME` writes a game to start from.
//
//   struct MyGame {
//     struct Position { /* plain bytes */ };
//     Description describe() const;
//     Position initial() const;
//     Position setup(const Board&, Player) const;  // the inverse of `at` and `player`
//     Stone at(const Position&, Square) const;
//     Player player(const Position&) const;        // who is to move; it may be the same again
//     Result result(const Position&) const;
//     void moves(const Position&, MoveList&) const;
//     Position play(const Position&, Move) const;
//     void chances(const Position&, ChanceList&) const;  // only in a game with dice or the like
//   };
//   STONEZERO_GAME(MyGame)
#pragma once

// A game may count on these.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "export.h"

// StoneZero's own code has other things of these names.
#ifndef STONEZERO_VERSION
namespace stonezero {
using namespace contract;  // NOLINT(google-build-using-namespace)
}
#endif

#define STONEZERO_GAME(...)                                                                   \
  extern "C" [[gnu::visibility("default")]] const ::stonezero::abi::Table* stonezero_game() { \
    static const auto table = ::stonezero::detail::table_of<__VA_ARGS__>();                   \
    return &table;                                                                            \
  }
