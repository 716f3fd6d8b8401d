#pragma once

#include <span>
#include <vector>

#include "agent/arena/rating.h"

namespace stonezero {

// A match between two numbered players. The rating is the first's.
struct Pairing {
  int first;
  int second;
  Rating rating;
};

struct EloEstimate {
  double elo = 0;
  double margin = 0;  // half the 95% interval
};

// The ratings of two or more players that best explain the matches, with player 0 at zero. A weak
// prior keeps them finite after clean sweeps, which the wide margins then show.
std::vector<EloEstimate> fit_elo(int players, std::span<const Pairing> pairings);

}  // namespace stonezero
