// Plays one random game at a time, and holds each of the game's functions to the contract.
#pragma once

#include <vector>

#include "env/derived/survey.h"

namespace stonezero {

struct InspectedGame {
  std::vector<Step> steps;
  State end;
  Result result = Result::kNone;
};

// Throws a GameMistake at the first fault. Players who prolong a game reach positions that random
// ones end it before.
InspectedGame inspect_game(const RuleBook& book, Random& random, bool from_random_setup,
                           bool prolonged);

}  // namespace stonezero
