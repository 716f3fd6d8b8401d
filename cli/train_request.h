#pragma once

#include "cli/train_options.h"
#include "train/run.h"

namespace stonezero {

// The config and the folder that the options of `train` name. Throws an InputError.
RunRequest run_request(const TrainOptions& options);

}  // namespace stonezero
