#pragma once

#include "cli/options.h"
#include "train/run.h"

namespace stonezero {

// The config and the folder that the options of `train` name. Throws an InputError.
RunRequest run_request(const Options& options);

}  // namespace stonezero
