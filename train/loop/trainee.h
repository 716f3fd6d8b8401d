#pragma once

#include <memory>
#include <span>

#include "core/thread_pool.h"
#include "train/loop/metrics.h"
#include "train/loop/placement.h"
#include "train/store/checkpoint.h"

namespace stonezero {

// What a run trains: a net of one of our families, or the caller's torch module.
class Trainee {
 public:
  virtual ~Trainee() = default;

  virtual TrainingBatch empty_batch(size_t rows) const = 0;

  // As in Learner. `rate_share` is of the peak learning rate.
  virtual void stage(std::span<const TrainingBatch> parts, ThreadPool& pool) = 0;
  virtual void begin_step(double rate_share, ThreadPool& pool) = 0;
  virtual StepReport end_step() = 0;
  virtual int64_t steps() const = 0;

  // What self-play is to use from now on, or null for a module. Throws a RunError if the weights
  // show on the shard that they have diverged.
  virtual std::shared_ptr<const Net> sound_net(const Shard& learned) const = 0;

  // Adds all that it needs to go on.
  virtual void save(Checkpoint& checkpoint) const = 0;
};

std::unique_ptr<Trainee> make_trainee(const TrainConfig& config, const Placement& placement,
                                      const Checkpoint& start);

}  // namespace stonezero
