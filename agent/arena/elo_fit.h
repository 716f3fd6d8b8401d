#pragma once

#include <cstdint>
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

// What is at zero, and what the margins are measured from.
enum class EloZero : uint8_t { kFirstPlayer, kMean };

// The ratings of two or more players that best explain the matches. A weak prior keeps them finite
// after clean sweeps, which the wide margins then show.
std::vector<EloEstimate> fit_elo(int players, std::span<const Pairing> pairings,
                                 EloZero zero = EloZero::kFirstPlayer);

}  // namespace stonezero
