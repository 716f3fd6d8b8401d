#pragma once

#include <filesystem>

#include "agent/arena/elo_fit.h"
#include "train/store/checkpoint.h"
#include "train/store/tensorboard.h"

namespace stonezero {

// The iteration of the last whole line of a run's metrics, or 0.
int last_logged_iteration(const std::filesystem::path& run);

// A run's figures, in metrics.jsonl and for TensorBoard. A failure to write throws a RunError.
class MetricsLog {
 public:
  // Makes the metrics end with this checkpoint's line, and leaves those before it as they are.
  MetricsLog(const std::filesystem::path& run, const Checkpoint& start);

  // Its lines, from that of this iteration on.
  void log(const Checkpoint& checkpoint, double from = 0);
  void log(int iteration, EloEstimate rating);

 private:
  std::filesystem::path path_;
  EventFile events_;
};

}  // namespace stonezero
