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

// A match of a round robin. The counts are the first player's.
struct Meeting {
  Pairing pairing;  // rated head to head
  int wins;
  int draws;
  int losses;
};

// A player's results over all their matches.
struct Standing {
  EloEstimate rating;
  int wins = 0;
  int draws = 0;
  int losses = 0;
  double points = 0;  // as between two

  double score() const { return points / (wins + draws + losses); }
};

// By the players' numbers. The first has an Elo of 0.
std::vector<Standing> standings_of(int players, std::span<const Meeting> meetings);

}  // namespace stonezero
