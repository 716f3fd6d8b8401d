#pragma once

#include <cmath>

#include "core/buffer.h"
#include "nn/kernels/kernels.h"

namespace stonezero {

// Keeps a layer of zeros from a division by zero.
constexpr float kLeastStep = 1e-20F;

constexpr int round_up(int size, int step) { return (size + step - 1) / step * step; }

template <class Integer>
Integer rounded(float x) {
  return static_cast<Integer>(x + std::copysign(0.5F, x));
}

// A matrix in 8 bits, with a step for each output, padded and packed for the kernels.
class ByteWeights {
 public:
  // `weights` is (inputs, outputs).
  ByteWeights(const float* weights, int inputs, int outputs);

  // `bias` must be as long as the padded outputs.
  ByteLayer with(const float* bias) const {
    return {weights_.data(), steps_.data(), bias, inputs_, outputs_};
  }

 private:
  int inputs_;
  int outputs_;
  Buffer<int8_t> weights_;
  Buffer<float> steps_;
};

}  // namespace stonezero
