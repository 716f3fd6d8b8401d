// What a net's value head means in each kind of game. With two players it has the logits of the
// mover's win, draw and loss, and with more, those of each seat's share, from the mover's round the
// table. In a solo game it has one number, whose sinh is the payoff still to come, in payoff units:
// so an error counts by its share of the payoff, and no range need be known.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "env/types.h"

namespace stonezero {

constexpr int value_outputs(const GameInfo& info) { return info.seats == 2 ? 3 : info.seats; }

// How many numbers a position has besides its MoverValue.
constexpr size_t shares_kept(const GameInfo& info) { return info.seats > 2 ? info.seats : 0; }

constexpr float kLargestScoreOutput = 20;

inline MoverValue score_to_come(float output, float unit) {
  return {unit * std::sinh(std::clamp(output, -kLargestScoreOutput, kLargestScoreOutput))};
}

// The slope of a solo game's loss by the output, for a target in payoff units. Its mean is 0 where
// the net gives the targets' mean, as it would not be for a squared error of their logarithms.
constexpr float kSteepestScoreSlope = 8;
inline float score_slope(float output, float target) {
  output = std::clamp(output, -kLargestScoreOutput, kLargestScoreOutput);
  return std::clamp((std::sinh(output) - target) / std::cosh(output), -kSteepestScoreSlope,
                    kSteepestScoreSlope);
}

// For the metrics.
inline float score_loss(float output, float target) {
  const float error = output - std::asinh(target);
  return error * error / 2;
}

}  // namespace stonezero
