#pragma once

#include <filesystem>
#include <string>

#include "cli/train/options.h"
#include "train/config/settings.h"

namespace stonezero {

// What the user can type after a run, quoted for a shell.
struct NextCommands {
  NextCommands(const TrainOptions& options, const TrainConfig& config,
               const std::filesystem::path& run);

  std::string resume;
  std::string report;
  std::string play;
};

}  // namespace stonezero
