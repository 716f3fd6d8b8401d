// How large a game is in play, which its GameInfo only bounds.
#pragma once

#include "env/game.h"

namespace stonezero {

struct GameProfile {
  // From a few random games, the same each time. Throws a RunError if one does not end.
  explicit GameProfile(const Game& game);

  double length = 0;          // the mean moves of a game
  double outcomes = 0;        // and its mean outcomes of chance
  double legal = 0;           // the mean legal actions of a position
  double fullest = 0;         // the largest share of the squares that held stones as a game ended
  bool captures = false;      // a square that held a stone lost it, or changed its owner
  double policy_entries = 0;  // this and the next are estimates for one stored sample
  double sample_bytes = 0;
};

}  // namespace stonezero
