#include "agent/quick_win.h"

namespace stonezero {
namespace {

constexpr int kPositions = 1000;

// False too once `positions` runs out.
bool forced(const Game& game, const State& state, Player winner, int actions, int& positions) {
  const Status status = game.status(state);
  --positions;
  if (status.over()) return status.result == win_for(winner);
  if (actions == 0 || positions < 0) return false;
  const bool winners_turn = status.player == winner;
  for (const Action action : game.legal_actions(state)) {
    if (forced(game, game.after(state, action), winner, actions - 1, positions) == winners_turn) {
      return winners_turn;
    }
  }
  return !winners_turn;
}

}  // namespace

std::optional<QuickWin> quick_win(const Game& game, const State& state, int longest) {
  const Player mover = game.status(state).player;
  int positions = kPositions;
  for (int actions = 1; actions <= longest && positions > 0; ++actions) {
    for (const Action action : game.legal_actions(state)) {
      if (forced(game, game.after(state, action), mover, actions - 1, positions)) {
        return QuickWin{action, actions};
      }
    }
  }
  return std::nullopt;
}

}  // namespace stonezero
