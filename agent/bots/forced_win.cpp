#include "agent/bots/forced_win.h"

#include <algorithm>

namespace stonezero {
namespace {

constexpr int kQuickPositions = 1000;
constexpr int kLeastRemembered = 3;  // actions; a shallower search is quicker than a look-up
constexpr size_t kMostRememberedBytes = size_t{128} << 20;
constexpr size_t kEntryBytes = 96;  // of the table, beside a large state's own
constexpr int kLongestTurns = 200;  // actions; the rules may let a turn go on for ever
constexpr int kBytesAPosition = 512;

// So that a limit on positions bounds time and memory too.
int64_t weight(StateSpan states) {
  const size_t bytes = states.stride() * sizeof(uint64_t);
  return static_cast<int64_t>(states.size() * (1 + (bytes / kBytesAPosition)));
}

}  // namespace

bool ForcedWins::within(StateRef state, int actions) {
  const Status status = game_->status(state);
  if (status.over()) return status.result == win_for(winner_);
  if (actions == 0) return false;
  const bool full =
      known_.size() * (kEntryBytes + game_->info().state_bytes) > kMostRememberedBytes;
  if (actions < kLeastRemembered || full) return search(state, status.player == winner_, actions);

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

std::vector<Action> ForcedWins::line(State state, int actions) {
  spent_ = [](int64_t /*positions*/) { return false; };
  gave_up_ = false;
  std::vector<Action> found;
  for (; actions > 0; --actions) {
    const bool winners_turn = game_->status(state).player == winner_;
    const std::vector<Action> legal = game_->legal_actions(state);
    // The last needs no search: it is the one if no other is.
    found.push_back(*std::find_if(legal.begin(), legal.end() - 1, [&](Action action) {
      const State next = game_->after(state, action);
      return winners_turn ? within(next, actions - 1) : actions == 1 || !within(next, actions - 2);
    }));
    state = game_->after(state, found.back());
  }
  return found;
}

bool ForcedWins::search(StateRef state, bool winners_turn, int actions) {
  gave_up_ = gave_up_ || spent_(positions_);
  if (gave_up_) return false;
  const States next = successors(state);
  const auto wins_in = [this](int left) {
    return [this, left](StateRef each) { return within(each, left); };
  };
  if (!winners_turn) return std::ranges::all_of(next, wins_in(actions - 1));
  return std::ranges::any_of(next, wins_in(0)) ||
         (actions > 1 && std::ranges::any_of(next, wins_in(actions - 1)));
}

bool ForcedWins::by_turn_end(StateRef state, bool turn_begun, int actions) {
  const Status status = game_->status(state);
  if (status.over()) return status.result == win_for(winner_);
  const bool winners_turn = status.player == winner_;
  if (turn_begun && !winners_turn) return false;
  if (actions == kLongestTurns || turn_positions_ > kMostTurnPositions) return false;
  const auto wins = [&](StateRef next) { return by_turn_end(next, winners_turn, actions + 1); };
  const States next = successors(state);
  turn_positions_ += weight(next);
  return winners_turn ? std::ranges::any_of(next, wins) : std::ranges::all_of(next, wins);
}

States ForcedWins::successors(StateRef state) {
  const std::vector<Action> actions = game_->legal_actions(state);
  States states(actions.size(), state);
  game_->play(states, actions);
  positions_ += weight(states);
  return states;
}

std::vector<Action> quick_win(const Game& game, StateRef state, int longest) {
  ForcedWins wins(game, game.status(state).player,
                  [](int64_t positions) { return positions > kQuickPositions; });
  for (int actions = 1; actions <= longest && !wins.gave_up(); ++actions) {
    for (const Action action : game.legal_actions(state)) {
      if (wins.within(game.after(state, action), actions - 1)) return wins.line(state, actions);
    }
  }
  return {};
}

}  // namespace stonezero
