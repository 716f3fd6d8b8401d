#pragma once

#include "train/settings.h"

namespace stonezero {

// The defaults for a game file, which has no config of its own. They depend on the game and its
// rule options alone. docs/configuration.md gives the rules.
TrainConfig sized_config(const Game& game);

// Those defaults suit this many cores.
constexpr int kUsualCores = 4;

// What a run's games and batches are multiplied by, if they suit `sized_for` cores.
constexpr int kLargestScale = 16;
int scale_for_cores(int cores, int sized_for);

}  // namespace stonezero
