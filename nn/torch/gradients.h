// From a training batch to its losses and their gradients.
#pragma once

#include <deque>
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

  // The host's work on the next batch. It leaves the last one's terms and losses as they are.
  virtual void stage(std::span<const TrainingBatch> /*parts*/, ThreadPool& /*pool*/) {}

  // Of the mean loss of that batch, which comes in equal parts. It does not wait for a GPU. The
  // caller may change the terms, which last until the next call.
  virtual Terms compute(std::span<const TrainingBatch> parts, ThreadPool& pool) = 0;

  // For a parameter that got no terms: gives the optimizer one of `shares` of its touched rows.
  virtual void update_rows(size_t /*parameter*/, const RowOptimizer& /*optimizer*/, int /*share*/,
                           int /*shares*/) const {}

  // Of that batch: a scalar on the device, 1 if a loss is not finite and otherwise 0.
  virtual Tensor diverged() const { return torch::full({}, losses().finite() ? 0.0F : 1.0F); }

  virtual Losses losses() const = 0;  // waits for the device
};

// Gives each thread a Part. Its compute(batch, weight) is of the batch's mean loss, times the
// weight. That leaves its losses(), and its terms(): one for each parameter.
template <class Part>
class GradientsByPart : public Gradients {
 public:
  GradientsByPart(const Forward& forward, const Weights& parameters, const LearnerConfig& config)
      : forward_(&forward), parameters_(&parameters), config_(config) {}

  Terms compute(std::span<const TrainingBatch> batches, ThreadPool& pool) override {
    while (parts_.size() < batches.size()) parts_.emplace_back(*forward_, *parameters_, config_);
    while (parts_.size() > batches.size()) parts_.pop_back();
    const double share = 1 / static_cast<double>(batches.size());
    pool.run(static_cast<int>(batches.size()),
             [&](int part) { with_torch([&] { parts_[part].compute(batches[part], share); }); });
    Terms terms(parameters_->size());
    for (size_t i = 0; i < terms.size(); ++i) {
      for (const Part& part : parts_) terms[i].push_back(part.terms()[i]);
    }
    return terms;
  }

  Losses losses() const override {
    Losses sum;
    for (const Part& part : parts_) sum += part.losses();
    return sum;
  }

 private:
  const Forward* forward_;
  const Weights* parameters_;
  LearnerConfig config_;
  std::deque<Part> parts_;
};

// For any net on any device. On a GPU, its calls are all on one stream.
std::unique_ptr<Gradients> autograd_gradients(const Forward& forward, const Weights& parameters,
                                              const LearnerConfig& config);

}  // namespace stonezero
