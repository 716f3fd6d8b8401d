// What random games show of a game: its symmetries, its sizes, and a fingerprint of its behaviour.
// Models depend on every finding, so the games played here, and what is made of them, must not
// change.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "env/edition.h"
#include "env/rules/rule_book.h"

namespace stonezero {

// Maps are places in Geometry::maps().
struct Survey {
  std::string fingerprint;  // 16 hex digits
  Edition edition;          // with no code
  int most_moves_seen = 0;
  bool moves_are_empty_cells = true;  // always, so that they tell a net nothing new
  // The map, if any, under which each player can take the seat before theirs.
  std::optional<int> colour_swap;
  std::vector<int> symmetries = {0};

  std::string encode() const;
  // How a player sees the board: under that map, once for each seat before theirs.
  BoardMap view(const Geometry& geometry, int seat) const;
  static std::optional<Survey> decode(std::string_view text, const Geometry& geometry);
};

Survey survey_game(const RuleBook& book);

// An unfinished position of a random game, and the move that was played there.
struct Step {
  State state;
  abi::Move move;
};

// Tries whether a game's rules are the same on a board that is turned or reflected.
class SymmetryTrial {
 public:
  SymmetryTrial(const RuleBook& book, BoardMap map, bool swap_colours)
      : book_(&book), map_(std::move(map)), seats_on_(swap_colours ? book.seats() - 1 : 0) {}

  // What differs between the step and its image, or nothing.
  std::string_view difference(const Step& step) const;

 private:
  abi::Board image(const abi::Board& board) const;
  Status image(Status status) const;
  bool outcomes_match(StateRef original, StateRef mapped, const abi::Move& outcome) const;

  const RuleBook* book_;
  BoardMap map_;
  int seats_on_;
};

}  // namespace stonezero
