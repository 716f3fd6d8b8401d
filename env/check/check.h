// Looks for the usual mistakes in a game, by playing random games in another process.
#pragma once

#include <array>
#include <cstdint>

#include "env/game.h"

namespace stonezero {

enum class CheckDepth : uint8_t { kQuick, kFull };

struct CheckReport {
  int64_t all_games = 0;
  int64_t games = 0;      // the plainly random ones from the start, which the next three are of
  int64_t positions = 0;  // with a player to move
  int64_t legal_moves = 0;
  int64_t draws = 0;
  int64_t outcomes = 0;
  Payoffs payoffs{};  // summed over the rest of those games
  int most_legal_moves = 0;
  int actions_seen = 0;
  bool steps_are_open = false;  // its moves include steps, whose offsets it does not list
  bool colours_swap =
      false;  // the rules are the same for both players, on the board as each sees it
};

// Throws an InputError that describes the first mistake, and shows a position where it happens. The
// quick form passes over a built-in game.
CheckReport check_game(const Game& game, CheckDepth depth);

}  // namespace stonezero
