#pragma once

#include <map>
#include <memory>
#include <vector>

#include "nn/torch/trunk.h"

namespace stonezero {

// In floats, on the device.
struct NetOutput {
  // The policy head: (batch, the width of the legal lists), in the batch's order. A row's unused
  // places hold kUnusedLogit.
  Tensor logits;
  std::map<std::string_view, Tensor> heads;  // the others, by name: (batch, size)
  Tensor owners;                             // as in TrunkOutput
};

// A net's forward pass on one device. Threads may share it.
class Forward {
 public:
  Forward(NetShape shape, NetForm form, Device device);

  // A net's tensors as `run` takes them: normalization folded in, laid out for the trunk, and all
  // on the device in its arithmetic. Gradients flow back through this.
  Weights prepare(Weights weights) const;

  NetOutput run(const Weights& prepared, const Lists& features, const Lists& legal) const;

  // Callers cut a longer batch into slices, which bounds the memory that a large game takes.
  size_t most_rows() const;

  const NetShape& shape() const { return shape_; }

 private:
  // Where a normalized layer's tensors are among the Weights.
  struct Normalized {
    size_t weight;
    size_t scale;
  };

  NetShape shape_;
  Device device_;
  std::unique_ptr<Trunk> trunk_;
  std::vector<Normalized> normalized_;
  std::map<std::string_view, TorchLayer> heads_;  // all but the policy
};

}  // namespace stonezero
