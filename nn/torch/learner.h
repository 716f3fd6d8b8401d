// The trainable net. This header keeps LibTorch out of the layers above.
#pragma once

#include <cmath>
#include <memory>
#include <span>

#include "core/thread_pool.h"
#include "nn/evaluator.h"
#include "nn/learner_state.h"
#include "nn/net.h"
#include "nn/torch/device.h"
#include "nn/training_batch.h"

namespace stonezero {

// Means over a batch. Each is a divergence from its target, so a perfect fit gives 0.
struct Losses {
  double policy = 0;
  double value = 0;

  Losses& operator+=(const Losses& more) {
    policy += more.policy;
    value += more.value;
    return *this;
  }
  bool finite() const { return std::isfinite(policy + value); }
};

struct LearnerConfig {
  double weight_decay = 0;
  double value_weight = 1;
  double owner_weight = 1;  // of the mean squared error of the squares' owners, if it learns them
  Device device{};
};

class Learner {
 public:
  Learner(const LearnerState& start, const LearnerConfig& config);
  Learner(const Net& start, const LearnerConfig& config)
      : Learner(LearnerState::fresh(start), config) {}
  ~Learner();

  // One AdamW step on a batch that comes in equal parts, whose gradients the pool computes side
  // by side. Throws a RunError, and changes no weight, if a loss is not finite.
  Losses step(std::span<const TrainingBatch> parts, double learning_rate, ThreadPool& pool) {
    stage(parts, pool);
    begin_step(learning_rate, pool);
    return end_step();
  }

  // The same in three calls. Between the last two a GPU computes, and the parts may be filled and
  // staged for the next step.
  void stage(std::span<const TrainingBatch> parts, ThreadPool& pool);
  void begin_step(double learning_rate, ThreadPool& pool);
  Losses end_step();

  // Both throw a RunError if a number is not finite.
  Net net() const;  // in the exported form
  LearnerState state() const;

  int64_t steps() const { return steps_; }

  // LibTorch's forward pass on every row, to check other evaluators against.
  Evaluations evaluate(const PositionBatch& batch) const;

 private:
  struct Tensors;
  LearnerConfig config_;
  std::unique_ptr<Tensors> tensors_;
  std::span<const TrainingBatch> staged_;
  int64_t steps_;
};

}  // namespace stonezero
