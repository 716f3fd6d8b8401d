// A run's record of which settings trained which iterations. docs/formats.md specifies it.
#pragma once

#include <filesystem>
#include <map>

#include "train/config/settings.h"
#include "train/store/checkpoint.h"

namespace stonezero {

// Notes that the iterations after `start` are trained by `config`. Call it while the folder still
// has the config and the start positions of the earlier ones. `more` are settings that no config
// has.
void record_settings(const std::filesystem::path& run, const TrainConfig& config,
                     const Checkpoint& start, const std::map<std::string, std::string>& more);

}  // namespace stonezero
