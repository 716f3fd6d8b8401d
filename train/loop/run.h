#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <optional>

#include "agent/arena/arena.h"
#include "agent/arena/elo_fit.h"
#include "nn/net.h"
#include "train/config/config.h"
#include "train/loop/metrics.h"
#include "train/loop/placement.h"

namespace stonezero {

struct RunRequest {
  TrainConfig config;
  std::filesystem::path out;   // for a new run it may be empty
  bool resume = false;         // go on with the run in `out`, if it holds one
  std::string device = "cpu";  // as after --device
  ClusterPlace cluster{};
  bool save_each = false;  // each iteration is on disk before the listener hears of it
  std::optional<int> module_socket = std::nullopt;  // to the Python that holds the net, if one does
};

// Where a run stands, at its last checkpoint.
struct RunState {
  std::filesystem::path folder;
  std::shared_ptr<const Net> net;  // null for a module
  Device device;
  int threads = 0;
  int iterations = 0;
  int64_t games = 0;
  double seconds = 0;
  std::optional<EloEstimate> rating;  // of that checkpoint, if it has one that means something
};

struct RunProgress {
  double seconds = 0;
  std::optional<double> seconds_left;  // unknown until a counted run has done an iteration
  Metrics latest;
  std::optional<EloEstimate> rating;
  std::optional<int> match_games;  // finished so far, once the closing match has begun
};

struct RunListener {
  std::function<void(const RunState&)> on_start;
  std::function<void(const RunProgress&)> on_progress;  // ten times a second, on another thread
  std::function<void(const Metrics&)> on_iteration;     // optional; the learner waits for it
};

struct RunResult {
  RunState state;
  std::optional<MatchResult> match;  // against the baseline, if it was begun
};

// Trains, with a checkpoint about once a second, then plays the baseline. Raising `interrupt` ends
// it at the last whole iteration, from which it resumes as if it had never stopped. Throws
// CallerLeft, with that iteration saved, if a module's process stops answering.
RunResult run_training(RunRequest request, const RunListener& listener,
                       const std::atomic<bool>& interrupt);

}  // namespace stonezero
