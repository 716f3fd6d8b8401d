#pragma once

#include <cstdint>
#include <vector>

#include "core/buffer.h"
#include "nn/net_shape.h"

namespace stonezero {

// Added to the squares of a channel's weights, under the root that gives their length.
constexpr float kNormEpsilon = 1e-12F;

// A net's weights.
struct Net {
  explicit Net(NetShape net_shape, NetForm net_form = NetForm::kExported);  // all zeros
  static Net random(const NetShape& shape, uint64_t seed);

  // A copy that computes the same, with its normalization folded in or drawn out.
  Net in_form(NetForm wanted) const;

  std::vector<TensorSpec> specs() const { return tensor_specs(shape, form); }
  const float* weight(size_t layer) const { return tensors[2 * layer].data(); }
  const float* bias(size_t layer) const { return tensors[(2 * layer) + 1].data(); }
  bool finite() const;

  NetShape shape;
  NetForm form;
  std::vector<Buffer<float>> tensors;  // in the order of specs(), row-major
};

}  // namespace stonezero
