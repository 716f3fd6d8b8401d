#pragma once

#include <vector>

#include "nn/torch/tensors.h"

namespace stonezero {

// In floats, on the device.
struct NetOutput {
  // (batch, most legal actions of any row), in the batch's order. A row's unused places are so
  // low that a softmax gives them nothing.
  Tensor logits;
  Tensor outcomes;  // (batch, 3): logits of win, draw and loss for the mover
};

// A net's forward pass on one device. Threads may share it.
class Forward {
 public:
  Forward(NetShape shape, Device device);

  // A net's tensors as `run` takes them: normalization folded in, kernels in the order of conv2d,
  // and all on the device in its arithmetic. Gradients flow back through this.
  std::vector<Tensor> prepare(std::vector<Tensor> tensors, NetForm form) const;

  NetOutput run(const std::vector<Tensor>& prepared, const Lists& features,
                const Lists& legal) const;

  const NetShape& shape() const { return shape_; }

 private:
  NetShape shape_;
  Device device_;
  Tensor places_;  // of each action among a residual net's (squares, kinds)
};

}  // namespace stonezero
