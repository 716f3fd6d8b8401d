#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "env/game_rules.h"
#include "env/rules/view.h"

namespace stonezero {

// A game's positions and moves as people read and write them.
class GamePresentation {
 public:
  // Throws an InputError that names the field at fault.
  State parse(std::string_view text) const;
  std::string text(StateRef state) const;
  // For a state that must come back whole: with the moves that a rule of repetition looks back on.
  std::string text_with_history(StateRef state) const;
  std::string move_text(StateRef state, Action action) const;
  std::vector<std::string> legal_moves(StateRef state) const;  // in ASCII order
  std::vector<std::string> line_text(State state, std::span<const Action> line) const;
  // Ignores letter case and spaces. Throws an InputError unless the move is legal.
  Action parse_move(StateRef state, std::string_view move) const;

  BoardStyle style() const;
  View view(StateRef state) const;
  MovePath path(StateRef state, Action legal_action) const;

  // Each throws an InputError that begins with `name` and gives the first row at fault.
  void check_unfinished(StateSpan states, std::string_view name) const;
  void check_to_move(StateSpan states, std::string_view name) const;  // and with no outcome due
  void check_legal(StateSpan states, std::span<const Action> actions, std::string_view name) const;
  InputError illegal_action(std::string_view name, Action action, size_t row, StateRef state) const;

 protected:
  explicit GamePresentation(const GameRules* rules) : rules_(rules) {}

 private:
  const GameRules* rules_;
};

}  // namespace stonezero
