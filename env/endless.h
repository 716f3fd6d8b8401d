#pragma once

#include "env/game.h"

namespace stonezero {

// Throws a RunError if a game file's game, unfinished at `state`, has had the most actions.
// The built-in games always end, though under a high turn limit they may last longer.
inline void check_not_endless(const Game& game, StateRef state, size_t actions) {
  if (actions < game.info().longest_game() || game.fingerprint().empty()) return;
  throw RunError(
      "a game of {} has not ended after {} actions, at position {}; give the game a turn limit",
      game.info().name, actions, game.text(state));
}

}  // namespace stonezero
