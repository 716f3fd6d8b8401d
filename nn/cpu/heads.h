#pragma once

#include "nn/cpu/kernels.h"
#include "nn/evaluator.h"
#include "nn/net.h"

namespace stonezero {

// A net's last two layers, which are in floats at any precision.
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

  const float* policy_weight() const { return tensors_[0].data(); }
  const float* policy_bias() const { return tensors_[1].data(); }

 private:
  const RowKernels* kernels_ = current_kernels().rows;
  std::vector<Buffer<float>> tensors_;  // the policy's weight and bias, then the value's
  int width_;
};

}  // namespace stonezero
