#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/buffer.h"
#include "nn/net_shape.h"

namespace stonezero {

// Added to the squares of a channel's weights, under the root that gives their length.
constexpr float kNormEpsilon = 1e-12F;

// One layer's tensors.
struct LayerWeights {
  Buffer<float> weight;
  Buffer<float> bias;
};

// A net's weights.
struct Net {
  explicit Net(NetShape net_shape, NetForm net_form = NetForm::kExported);  // all zeros
  static Net random(const NetShape& shape, uint64_t seed);

  // A copy that computes the same, with its normalization folded in or drawn out. A head that only
  // trains is dropped, or starts as zeros.
  Net in_form(NetForm wanted) const;

  // A copy with a head for chances. If that is new, it starts as the value's.
  Net with_chances_head() const;

  const std::vector<TensorSpec>& specs() const { return specs_; }
  bool finite() const;

  // The tensor LAYER.PART, which must exist. These search by name, so they are not for hot loops.
  Buffer<float>& tensor(std::string_view layer, std::string_view part) {
    return tensors[find_tensor(specs_, layer, part)];
  }
  const Buffer<float>& tensor(std::string_view layer, std::string_view part) const {
    return tensors[find_tensor(specs_, layer, part)];
  }
  LayerWeights copy_layer(std::string_view layer) const {
    return {tensor(layer, "weight").clone(), tensor(layer, "bias").clone()};
  }

  NetShape shape;
  NetForm form;
  std::vector<Buffer<float>> tensors;  // in the order of specs(), row-major

 private:
  std::vector<TensorSpec> specs_;
};

}  // namespace stonezero
