#include "env/game.h"

#include <algorithm>

namespace stonezero {

Status Game::status(const State& state) const {
  Status status;
  statuses({&state, 1}, &status);
  return status;
}

State Game::after(State state, Action legal_action) const {
  play({&state, 1}, {&legal_action, 1});
  return state;
}

bool Game::is_legal(const State& state, Action action) const {
  return first_illegal({&state, 1}, &action) == 1;
}

Action Game::random_action(const State& state, Random& random) const {
  Action action = 0;
  random_actions({&state, 1}, &random, &action);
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

std::vector<std::string> Game::legal_moves(const State& state) const {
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

Action Game::parse_move(const State& state, std::string_view move) const {
  const std::string wanted = lower(join(words(move), ""));
  for (const Action action : legal_actions(state)) {
    if (move_text(state, action) == wanted) return action;
  }
  if (status(state).over()) throw InputError("illegal move {}: the game is over", quote(move));
  throw InputError("illegal move {} in position {}", quote(move), text(state));
}

void Game::check_unfinished(std::span<const State> states, std::string_view name) const {
  for (const State& state : states) {
    if (status(state).over())
      throw InputError("{}: the game is over at position {}", name, text(state));
  }
}

void Game::check_legal(std::span<const State> states, std::span<const Action> actions,
                       std::string_view name) const {
  const size_t row = first_illegal(states, actions.data());
  if (row < states.size()) throw illegal_action(name, actions[row], row, states[row]);
}

InputError Game::illegal_action(std::string_view name, Action action, size_t row,
                                const State& state) const {
  return {"{}: {} is illegal in game {}, at position {}", name, action, row, text(state)};
}

}  // namespace stonezero
