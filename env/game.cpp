#include "env/game.h"

#include <algorithm>

namespace stonezero {

Status Game::status(StateRef state) const {
  Status status;
  statuses(only(state), &status);
  return status;
}

State Game::after(State state, Action legal_action) const {
  play(only_mutable(state), {&legal_action, 1});
  return state;
}

bool Game::is_legal(StateRef state, Action action) const {
  return first_illegal(only(state), &action) == 1;
}

Action Game::random_action(StateRef state, Random& random) const {
  Action action = 0;
  random_actions(only(state), &random, &action);
  return action;
}

State Game::random_opening(State state, int actions, Random& random) const {
  for (int i = 0; i < actions; ++i) {
    const State next = after(state, random_action(state, random));
    if (status(next).over()) break;
    state = next;
  }
  return state;
}

std::vector<std::string> Game::legal_moves(StateRef state) const {
  std::vector<std::string> moves;
  for (const Action action : legal_actions(state)) moves.push_back(move_text(state, action));
  std::ranges::sort(moves);
  return moves;
}

std::vector<std::string> Game::line_text(State state, std::span<const Action> line) const {
  std::vector<std::string> moves;
  for (const Action action : line) {
    moves.push_back(move_text(state, action));
    state = after(state, action);
  }
  return moves;
}

Action Game::parse_move(StateRef state, std::string_view move) const {
  const std::string wanted = lower(join(words(move), ""));
  for (const Action action : legal_actions(state)) {
    if (move_text(state, action) == wanted) return action;
  }
  if (status(state).over()) throw InputError("illegal move {}: the game is over", quote(move));
  throw InputError("illegal move {} in position {}", quote(move), text(state));
}

void Game::check_unfinished(StateSpan states, std::string_view name) const {
  for (const StateRef state : states) {
    if (status(state).over())
      throw InputError("{}: the game is over at position {}", name, text(state));
  }
}

void Game::check_legal(StateSpan states, std::span<const Action> actions,
                       std::string_view name) const {
  const size_t row = first_illegal(states, actions.data());
  if (row < states.size()) throw illegal_action(name, actions[row], row, states[row]);
}

InputError Game::illegal_action(std::string_view name, Action action, size_t row,
                                StateRef state) const {
  return {"{}: {} is illegal in game {}, at position {}", name, action, row, text(state)};
}

}  // namespace stonezero
