// What a family supplies for LibTorch, as FAMILY::kTorchFamily in its folder's torch/.
#pragma once

#include "nn/torch/gradients.h"

namespace stonezero {

struct TorchFamily {
  std::unique_ptr<Trunk> (*trunk)(const NetShape& shape, NetForm form, Device device);
  // The backward pass where our own kernels play. It may be autograd_gradients there too.
  std::unique_ptr<Gradients> (*gradients)(const Forward& forward, const Weights& parameters,
                                          const LearnerConfig& config);
};

template <class Concrete>
std::unique_ptr<Trunk> make_trunk(const NetShape& shape, NetForm form, Device device) {
  return std::make_unique<Concrete>(shape, shape.tensors(form), device);
}

const TorchFamily& torch_family(const NetShape& shape);

}  // namespace stonezero
