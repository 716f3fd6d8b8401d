// A net's description and weights. Both forward passes, Eigen's and LibTorch's, are built from
// these.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/buffer.h"
#include "env/types.h"

namespace stonezero {

// Sparse features, then hidden layers with ReLU, then a logit for each action and three for
// win, draw and loss.
struct NetShape {
  static constexpr int kMaxLayers = 8;
  static constexpr int kMaxWidth = 4096;
  static constexpr int kWidthStep = 8;  // one AVX2 register

  // "mlp:256-64" lists the widths; "mlp:256x2" repeats one. Throws an InputError.
  static NetShape parse(std::string_view text, const GameInfo& info);
  std::string text() const;
  size_t parameters() const;

  int features = 0;
  int actions = 0;
  std::vector<int> widths;
};

struct TensorSpec {
  std::string name;
  std::vector<int64_t> shape;

  size_t size() const;
};

// A weight, then its bias, for each layer: `hidden.N` (inputs, width), then `policy`
// (actions, last width) and `value` (3, last width). A row is what one sparse index selects.
std::vector<TensorSpec> tensor_specs(const NetShape& shape);

struct Net {
  explicit Net(NetShape net_shape);  // all zeros
  static Net random(const NetShape& shape, uint64_t seed);
  Net clone() const;

  // Layers are numbered from the first hidden one; the two heads follow the last.
  size_t policy_layer() const { return shape.widths.size(); }
  size_t value_layer() const { return shape.widths.size() + 1; }
  const float* weight(size_t layer) const { return tensors[2 * layer].data(); }
  const float* bias(size_t layer) const { return tensors[(2 * layer) + 1].data(); }
  bool finite() const;

  NetShape shape;
  std::vector<Buffer<float>> tensors;  // in the order of tensor_specs, row-major
};

}  // namespace stonezero
