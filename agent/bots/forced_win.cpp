#include "agent/bots/forced_win.h"

#include <algorithm>

namespace stonezero {
namespace {

constexpr int kQuickPositions = 1000;
constexpr int kLeastRemembered = 3;  // actions; a shallower search is quicker than a look-up

}  // namespace

size_t ForcedWins::Hash::operator()(const State& state) const {
  uint64_t hash = 0;
  for (const uint64_t word : state.words()) hash = mix64(hash + word);
  return hash;
}

bool ForcedWins::within(const State& state, int actions) {
  const Status status = game_->status(state);
  if (status.over()) return status.result == win_for(winner_);
  if (actions == 0) return false;
  if (actions < kLeastRemembered) return search(state, status.player == winner_, actions);

  Distance& distance = known_[state];
  if (actions > distance.over && actions < distance.at_most) {
    if (search(state, status.player == winner_, actions)) {
      distance.at_most = actions;
    } else if (!gave_up_) {
      distance.over = actions;
    }
  }
  return actions >= distance.at_most;
}

bool ForcedWins::search(const State& state, bool winners_turn, int actions) {
  gave_up_ = gave_up_ || spent_(positions_);
  if (gave_up_) return false;
  const States next = successors(state);
  const auto wins_in = [this](int left) {
    return [this, left](const State& each) { return within(each, left); };
  };
  if (!winners_turn) return std::ranges::all_of(next, wins_in(actions - 1));
  return std::ranges::any_of(next, wins_in(0)) ||
         (actions > 1 && std::ranges::any_of(next, wins_in(actions - 1)));
}

bool ForcedWins::by_turn_end(const State& state, bool turn_begun) {
  const Status status = game_->status(state);
  if (status.over()) return status.result == win_for(winner_);
  const bool winners_turn = status.player == winner_;
  if (turn_begun && !winners_turn) return false;
  const auto wins = [&](const State& next) { return by_turn_end(next, winners_turn); };
  const States next = successors(state);
  return winners_turn ? std::ranges::any_of(next, wins) : std::ranges::all_of(next, wins);
}

States ForcedWins::successors(const State& state) {
  const std::vector<Action> actions = game_->legal_actions(state);
  States states(actions.size(), state);
  game_->play(states, actions);
  positions_ += std::ssize(actions);
  return states;
}

std::optional<QuickWin> quick_win(const Game& game, const State& state, int longest) {
  ForcedWins wins(game, game.status(state).player,
                  [](int64_t positions) { return positions > kQuickPositions; });
  for (int actions = 1; actions <= longest && !wins.gave_up(); ++actions) {
    for (const Action action : game.legal_actions(state)) {
      if (wins.within(game.after(state, action), actions - 1)) return QuickWin{action, actions};
    }
  }
  return std::nullopt;
}

}  // namespace stonezero
