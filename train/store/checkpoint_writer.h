#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "train/store/checkpoint_store.h"
#include "train/store/metrics_log.h"

namespace stonezero {

// Writes a run's checkpoints, model and metrics on a thread of its own. It is given every
// iteration's checkpoint, and writes the first at once and then the newest about once a second. A
// checkpoint comes before its model and its lines of metrics, which can be made again from it.
class CheckpointWriter {
 public:
  // `start` is the store's newest.
  CheckpointWriter(std::filesystem::path run, CheckpointStore store, const Checkpoint& start);
  ~CheckpointWriter() { finish(); }

  // `fresh` are that iteration's shards. This and `flush` throw the RunError of a write that
  // failed, after which none is tried.
  void add(Checkpoint checkpoint, const Shards& fresh);

  // Of an iteration that was added.
  void add_rating(int iteration, EloEstimate rating);

  // Returns when all that was added is on disk.
  void flush();

  // The same, but it ends the thread, and a failure shows only in `saved_iteration`.
  void finish();

  // Writes the last checkpoint and its model again, with other weights.
  void replace(const Checkpoint& checkpoint);

  int saved_iteration() const { return saved_iteration_; }

 private:
  struct Pending {
    std::optional<Checkpoint> checkpoint;
    Shards fresh;
    int iterations = 0;
    std::vector<std::pair<int, EloEstimate>> ratings;

    bool empty() const { return !checkpoint && ratings.empty(); }
  };

  void serve();
  void write(const Pending& pending);

  std::filesystem::path run_;
  CheckpointStore store_;
  MetricsLog metrics_log_;
  std::atomic<int> saved_iteration_;

  std::mutex mutex_;  // guards the rest
  std::condition_variable changed_;
  Pending pending_;
  bool writing_ = false;
  bool hurried_ = false;
  bool finishing_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace stonezero
