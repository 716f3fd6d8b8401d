// `train --json`: a run's events on standard output, one object on each line.
#pragma once

#include <atomic>

#include "train/loop/run.h"

namespace stonezero {

// With `paced`, which is how Python's `train` runs it, each iteration's event waits for a byte on
// standard input, and the end of that input raises `interrupt`, which must be static.
RunListener json_listener(const TrainConfig& config, bool paced, std::atomic<bool>& interrupt);

void print_end_event(const RunResult& result, const TrainConfig& config, bool interrupted);

}  // namespace stonezero
