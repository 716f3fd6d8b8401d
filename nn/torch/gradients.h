// From a training batch to its losses and their gradients.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "nn/torch/forward.h"
#include "nn/torch/learner.h"
#include "nn/torch/row_optimizer.h"

namespace stonezero {

// The net's parameters, and all else that it is made with, must outlive it.
class Gradients {
 public:
  // By parameter: tensors with its very strides, whose sum is its gradient. On a device other than
  // our own kernels' there is just one. A sparse table may have none: see update_rows.
  using Terms = std::vector<std::vector<Tensor>>;

  virtual ~Gradients() = default;

  // Of the mean loss of a batch that comes in equal parts. It does not wait for a GPU. The caller
  // may change the terms, which last until the next call.
  virtual Terms compute(std::span<const TrainingBatch> parts, ThreadPool& pool) = 0;

  // For a parameter that got no terms: gives the optimizer one of `shares` of its touched rows.
  virtual void update_rows(size_t /*parameter*/, const RowOptimizer& /*optimizer*/, int /*share*/,
                           int /*shares*/) const {}

  // Of that batch: a scalar on the device, 1 if a loss is not finite and otherwise 0.
  virtual Tensor diverged() const { return torch::full({}, losses().finite() ? 0.0F : 1.0F); }

  virtual Losses losses() const = 0;  // waits for the device
};

// For any net on any device. On a GPU, its calls are all on one stream.
std::unique_ptr<Gradients> autograd_gradients(const Forward& forward, const Weights& parameters,
                                              const LearnerConfig& config);

}  // namespace stonezero
