#pragma once

#include "core/buffer.h"
#include "nn/mlp/patterns.h"
#include "nn/net.h"

namespace stonezero {

// A net's weights for one kind of pattern in bytes, which keeps more of the table in a core's
// cache. Each unit's step is a whole multiple of the first layer's, so their sums add exactly.
class BytePatternTable {
 public:
  BytePatternTable(const Net& net, const Patterns& patterns);

  // Adds to each unit's bound the most that the patterns can give it, with their rounding.
  void add_bounds(std::span<double> bounds) const;

  // `net` is the one that this was made from.
  void quantize(const Net& net, float first_step);

  const Patterns& patterns() const { return patterns_; }
  const int8_t* weights() const { return weights_.data(); }
  const int16_t* multiples() const { return multiples_.data(); }
  int width() const { return static_cast<int>(multiples_.size()); }

 private:
  Patterns patterns_;
  std::vector<float> largest_;  // by unit: of its weights' sizes
  std::vector<float> bounds_;
  Buffer<int16_t> multiples_;  // by unit, padded for the kernels
  Buffer<int8_t> weights_;     // (rows, padded units)
};

}  // namespace stonezero
