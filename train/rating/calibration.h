// A chances head learns from self-play, whose short and noisy searches lose games that the bot
// itself would hold. So a run ends by fitting two numbers of that head to the bot's own games.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "nn/model.h"
#include "selfplay/settings.h"

namespace stonezero {

// What a search said of an unproven position, and how its game ended. Both are the mover's.
struct Forecast {
  MoverValue said;
  MoverValue result;
};

// The forecasts of each game that the model finishes against itself, from self-play's starts.
std::vector<std::vector<Forecast>> play_for_forecasts(const Model& model,
                                                      const SelfPlayConfig& selfplay, int games,
                                                      uint64_t seed, int threads,
                                                      const std::atomic<bool>& stop);

// How many games cost about this share of the self-play of so many.
int calibration_games(int64_t played, const SelfPlayConfig& selfplay, double share);

// Platt scaling: the logits are multiplied by `scale`, and `draw_bias` is added to the draw's.
struct Calibration {
  // The likeliest. With few games it stays near no change.
  static Calibration fit(std::span<const std::vector<Forecast>> games);

  Net applied_to(const Net& net) const;  // which has a chances head

  double scale = 1;
  double draw_bias = 0;
};

}  // namespace stonezero
