#pragma once

#include "selfplay/replay.h"
#include "train/config/settings.h"

namespace stonezero {

// How much of a run's past the learner draws from: what the config says, or else a growing part.
// Early games are soon out of date. Later the net changes slowly, and more games keep it from
// fitting their luck.
class WindowSize {
 public:
  WindowSize(const TrainConfig& config, const Game& game);

  WindowLimits after(int64_t games) const;
  size_t most_samples() const { return most_samples_; }

 private:
  bool grows_;
  int shard_games_;
  size_t most_samples_;
};

}  // namespace stonezero
