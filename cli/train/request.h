#pragma once

#include "cli/train/options.h"
#include "train/loop/run.h"

namespace stonezero {

// The config and the folder that the options of `train` name. Throws an InputError.
RunRequest run_request(const TrainOptions& options);

}  // namespace stonezero
