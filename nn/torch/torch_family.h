// What a family supplies for LibTorch, as FAMILY::kTorchFamily in its folder's torch/.
#pragma once

#include "nn/torch/gradients.h"

namespace stonezero {

struct TorchFamily {
  std::unique_ptr<Trunk> (*trunk)(const NetShape& shape, NetForm form, Device device);
  // A backward pass on our own kernels, or null if autograd serves there too.
  std::unique_ptr<Gradients> (*gradients)(const NetShape& shape, const Weights& parameters,
                                          const LearnerConfig& config);
};

template <class Concrete>
std::unique_ptr<Trunk> make_trunk(const NetShape& shape, NetForm form, Device device) {
  return std::make_unique<Concrete>(shape, shape.tensors(form), device);
}

const TorchFamily& torch_family(const NetShape& shape);

}  // namespace stonezero
