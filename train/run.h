#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <optional>

#include "agent/arena.h"
#include "train/config.h"
#include "train/metrics.h"

namespace stonezero {

struct RunProgress {
  double seconds = 0;
  std::optional<double> seconds_left;  // unknown until a counted run has done an iteration
  Metrics latest;
  std::optional<int> match_games;  // finished so far, once the closing match has begun
};

struct RunListener {
  std::function<void(const std::filesystem::path& folder, int threads)> on_start;
  std::function<void(const RunProgress&)> on_progress;  // ten times a second, on another thread
};

struct RunResult {
  std::filesystem::path folder;
  int iterations = 0;
  int64_t games = 0;
  double training_seconds = 0;
  MatchResult match;  // against alphabeta
};

// A whole run: training into a new run folder, then a match against the baseline. Raising
// `interrupt` ends it early, with the newest net saved.
RunResult run_training(const TrainConfig& config, const std::filesystem::path& out,
                       const RunListener& listener, const std::atomic<bool>& interrupt);

}  // namespace stonezero
