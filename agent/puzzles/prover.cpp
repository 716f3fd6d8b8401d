#include "agent/puzzles/prover.h"

namespace stonezero {
namespace {

constexpr int kMostActions = 60;  // along a line; the rules may let a turn go on for ever

}  // namespace

std::optional<int> Prover::turns_to_win(const State& state, int most) {
  for (int turns = 0; turns <= most; ++turns) {
    if (wins(state, turns, 0)) return turns;
  }
  return std::nullopt;
}

std::vector<Action> Prover::winning_actions(const State& state, int turns) {
  std::vector<Action> actions = game_->legal_actions(state);
  std::erase_if(actions, [&](Action action) {
    const State next = game_->after(state, action);
    return !wins(next, turns_after(next, turns), 1);
  });
  return actions;
}

bool Prover::wins(const State& state, int turns, int depth) {
  const Status status = game_->status(state);
  if (status.over()) return status.result == win_for(winner_);
  const bool own = status.player == winner_;
  if (own && turns == 0) return false;
  gave_up_ = gave_up_ || positions_ > most_positions_ || depth == kMostActions;
  if (gave_up_) return false;
  const std::vector<Action> actions = game_->legal_actions(state);
  positions_ += std::ssize(actions) / 16;  // listing them is work too
  for (const Action action : actions) {
    ++positions_;
    const State next = game_->after(state, action);
    if (wins(next, own ? turns_after(next, turns) : turns, depth + 1) == own) return own;
  }
  return !own;
}

}  // namespace stonezero
