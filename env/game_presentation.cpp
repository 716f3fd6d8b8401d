#include "env/game_presentation.h"

#include <algorithm>

#include "env/rules/notation.h"

namespace stonezero {

State GamePresentation::parse(std::string_view text) const {
  return parse_position(rules_->book(), text);
}
std::string GamePresentation::text(StateRef state) const {
  return position_text(rules_->book(), state);
}
std::string GamePresentation::text_with_history(StateRef state) const {
  return stonezero::text_with_history(rules_->book(), state);
}
std::string GamePresentation::move_text(StateRef state, Action action) const {
  return stonezero::move_text(rules_->book(), state, rules_->move(state, action));
}

BoardStyle GamePresentation::style() const {
  return board_style(rules_->book(), rules_->info().drops);
}
View GamePresentation::view(StateRef state) const { return view_of(rules_->book(), state); }
MovePath GamePresentation::path(StateRef state, Action legal_action) const {
  return path_of(rules_->book(), state, rules_->move(state, legal_action));
}

std::vector<std::string> GamePresentation::legal_moves(StateRef state) const {
  std::vector<std::string> moves;
  for (const Action action : rules_->legal_actions(state))
    moves.push_back(move_text(state, action));
  std::ranges::sort(moves);
  return moves;
}

std::vector<std::string> GamePresentation::line_text(State state,
                                                     std::span<const Action> line) const {
  std::vector<std::string> moves;
  for (const Action action : line) {
    moves.push_back(move_text(state, action));
    state = rules_->after(state, action);
  }
  return moves;
}

Action GamePresentation::parse_move(StateRef state, std::string_view move) const {
  const std::string wanted = lower(join(words(move), ""));
  for (const Action action : rules_->legal_actions(state)) {
    if (lower(move_text(state, action)) == wanted) return action;
  }
  if (rules_->status(state).over())
    throw InputError("illegal move {}: the game is over", quote(move));
  constexpr size_t kMostShown = 8;
  std::vector<std::string> legal = legal_moves(state);
  const size_t others = legal.size() - std::min(legal.size(), kMostShown);
  legal.resize(legal.size() - others);
  throw InputError("illegal move {} in position {}; the choices are {}{}", quote(move), text(state),
                   join(legal, ", "), others > 0 ? formatted(" and {} more", others) : "");
}

void GamePresentation::check_unfinished(StateSpan states, std::string_view name) const {
  for (const StateRef state : states) {
    if (rules_->status(state).over())
      throw InputError("{}: the game is over at position {}", name, text(state));
  }
}

void GamePresentation::check_to_move(StateSpan states, std::string_view name) const {
  check_unfinished(states, name);
  for (const StateRef state : states) {
    if (!rules_->info().chance || !rules_->status(state).chance) continue;
    throw InputError(
        "{}: nobody has a move to choose at position {}, until an outcome of chance such as {} is "
        "played",
        name, text(state), move_text(state, rules_->outcome_at(state, 0)));
  }
}

void GamePresentation::check_legal(StateSpan states, std::span<const Action> actions,
                                   std::string_view name) const {
  const size_t row = rules_->first_illegal(states, actions.data());
  if (row < states.size()) throw illegal_action(name, actions[row], row, states[row]);
}

InputError GamePresentation::illegal_action(std::string_view name, Action action, size_t row,
                                            StateRef state) const {
  return {"{}: {} is illegal in game {}, at position {}", name, action, row, text(state)};
}

}  // namespace stonezero
