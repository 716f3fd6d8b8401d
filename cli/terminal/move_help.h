// What `play` tells a person about moves. It all comes from the game's view, so it fits any game.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "env/game.h"

namespace stonezero {

// Those of the board that it starts from, passes over and ends on.
std::vector<std::string> squares_of(const MovePath& path);

// The legal moves of an unfinished game. Typed text comes in small letters.
class MoveHelp {
 public:
  MoveHelp(const Game& game, const State& state);

  // Empty unless `square` has a stone that can move.
  std::vector<MovePath> moves_from(std::string_view square) const;

  // The view, with a star on each empty square where one of these moves ends.
  View with_targets(const std::vector<MovePath>& moves) const;

  // Why this is no legal move, as a clause.
  std::string objection(std::string_view typed) const;

 private:
  std::optional<std::pair<int, int>> place_of(std::string_view square) const;  // row, file
  const StoneStyle* stone_on(std::string_view square) const;
  std::string to_drop(std::string_view column) const;
  std::string to_square(const std::string& square, bool bare) const;  // bare: with no sign, as @
  std::string to_step(const std::string& from, const std::string& to) const;
  std::string why_stuck(const std::string& square) const;

  BoardStyle style_;
  View view_;
  Player mover_;
  std::vector<MovePath> legal_;
};

}  // namespace stonezero
