#pragma once

#include "nn/evaluator.h"
#include "nn/kernels/kernels.h"
#include "nn/net.h"

namespace stonezero {

// The heads, which are in floats at any precision.
class Heads {
 public:
  explicit Heads(const Net& net);

  static constexpr size_t kBlock = 16;  // positions that pass through a layer together

  // An MLP's answers, from up to kBlock rows of its last hidden layer after the ReLU.
  void answer(const float* hidden, size_t stride, const PositionBatch& batch,
              std::span<const uint32_t> rows, Evaluations& out) const;

  // The values, for rows whose logits are in place. Throws a RunError if either has overflowed.
  void finish(const float* hidden, size_t stride, const PositionBatch& batch,
              std::span<const uint32_t> rows, Evaluations& out) const;

  const float* policy_weight() const { return policy_.weight.data(); }
  const float* policy_bias() const { return policy_.bias.data(); }

 private:
  bool read_seats(const float* hidden, uint32_t row, Evaluations& out) const;

  const RowKernels* kernels_ = current_kernels().rows;
  LayerWeights policy_;
  LayerWeights value_;
  LayerWeights chances_;  // the value's, in a net that has no head for them
  int width_;
  int seats_;
  float payoff_unit_;
};

}  // namespace stonezero
