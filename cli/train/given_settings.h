// The config's keys, as the command line gives them.
#pragma once

#include "cli/train/options.h"
#include "train/config/config.h"

namespace stonezero {

// In the order that they apply, so that a flag wins over --set. Warns where it does.
std::vector<Override> given_settings(const TrainOptions& options);

// Warns of each key that another setting leaves with no effect. `stated` are a file's.
void warn_of_idle_settings(const TrainConfig& config, const TrainOptions& options,
                           const std::vector<Override>& stated, const std::vector<Override>& given);

}  // namespace stonezero
