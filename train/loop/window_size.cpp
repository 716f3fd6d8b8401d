#include "train/loop/window_size.h"

#include <cmath>

#include "core/os/machine.h"
#include "train/config/game_profile.h"

namespace stonezero {
namespace {

constexpr double kGrowthFactor = 2.6;
constexpr double kGrowthPower = 0.65;  // KataGo's
constexpr size_t kMostBytes = size_t{384} << 20;

size_t samples_that_fit(const Game& game) {
  const size_t bytes = std::min<size_t>(kMostBytes, usable_memory_bytes() / 4);
  return static_cast<size_t>(static_cast<double>(bytes) / GameProfile(game).sample_bytes);
}

}  // namespace

WindowSize::WindowSize(const TrainConfig& config, const Game& game)
    : grows_(config.window == 0),
      shard_games_(config.selfplay.games),
      most_samples_(grows_ ? samples_that_fit(game) : config.window) {}

WindowLimits WindowSize::after(int64_t games) const {
  if (!grows_) return {.samples = most_samples_};
  const double grown = kGrowthFactor * std::pow(static_cast<double>(games), kGrowthPower);
  return {most_samples_, static_cast<size_t>(std::max(2.0 * shard_games_, grown))};
}

}  // namespace stonezero
