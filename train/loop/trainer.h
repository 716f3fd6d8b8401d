#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "core/thread_pool.h"
#include "nn/model.h"
#include "selfplay/replay.h"
#include "train/config/config.h"
#include "train/loop/metrics.h"
#include "train/loop/placement.h"
#include "train/loop/trainee.h"
#include "train/loop/window_size.h"
#include "train/store/checkpoint.h"

namespace stonezero {

// Where a new run begins: random weights, or those of `start_from`. Throws an InputError.
Checkpoint first_checkpoint(const TrainConfig& config);

// The generation loop. In each iteration the learner trains on the games so far while the source
// plays new ones with the net as it was. The shard after that is ordered as soon as the new net is
// ready, so self-play never stops. Timing decides neither a shard's net nor a step's window, so it
// changes no result.
class Trainer {
 public:
  // `shards` are the checkpoint's window, oldest first.
  Trainer(const TrainConfig& config, const Placement& placement, const Checkpoint& start,
          std::vector<Shard> shards = {});

  // `progress` maps the share of this iteration's steps that is done to the run's, which sets
  // the learning rate. Raising `stop` makes the iteration partial, with a usable net; if that
  // comes before its first step, it does not count. Either way it is the last. Every call takes the
  // same source. Throws a RunError if the net has diverged.
  Metrics iterate(ShardSource& source, const std::function<double(double)>& progress,
                  const std::atomic<bool>& stop);

  // With the window, all that a trainer needs to go on exactly as this one would.
  Checkpoint checkpoint() const;

  const Model& model() const { return model_; }
  const ReplayWindow& window() const { return window_; }
  const Shards& fresh_shards() const { return fresh_; }  // of the last iteration

 private:
  void add(Shard shard);
  void order(ShardSource& source, const Model& model, int version, const std::atomic<bool>& stop);
  void take(ShardSource& source, Metrics& metrics, const std::atomic<bool>& stop);
  void learn(Metrics& metrics, const std::function<double(double)>& progress,
             const std::atomic<bool>& stop);

  TrainConfig config_;
  Model model_;
  ThreadPool learner_pool_;
  WindowSize window_size_;
  ReplayWindow window_;
  Shards fresh_;
  std::unique_ptr<Trainee> learner_;
  std::vector<TrainingBatch> parts_;  // of one batch: one for each learner thread
  int iteration_;
  int64_t shards_;   // taken
  int64_t ordered_;  // those, and the ones on order
  int64_t games_;
  int64_t newest_samples_ = 0;
};

}  // namespace stonezero
