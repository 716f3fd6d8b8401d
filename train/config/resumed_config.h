#pragma once

#include <filesystem>
#include <vector>

#include "train/config/config.h"

namespace stonezero {

// The config of a run that goes on: the one in its folder, with the overrides. `stated` is the file
// that the user named, if any, and must agree with it. Throws an InputError that names the key.
TrainConfig resumed_config(const std::filesystem::path& folder, const ConfigFile& stated,
                           const std::vector<Override>& overrides);

}  // namespace stonezero
