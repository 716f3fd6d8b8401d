#include "nn/kernels/byte_weights.h"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

namespace stonezero {
namespace {

// The most that eight weights of one sign may sum to. Rounding adds up to a half to each.
constexpr int kLargestSum = (std::numeric_limits<int16_t>::max() / kTopByte) - 4;

// Raises each output's step until these rows of one block are within ByteLayer's limits.
void fit_block(const float* weights, int rows, int outputs, float* steps) {
  std::vector<std::array<float, 4>> sums(outputs);  // by the pair's parity, and then by sign
  for (int row = 0; row < rows; ++row) {
    for (int out = 0; out < outputs; ++out) {
      const float weight = *weights++;
      float& sum = sums[out][(row & 2) + (weight < 0 ? 1 : 0)];
      sum += std::abs(weight);
      steps[out] = std::max({steps[out], std::abs(weight) / kTopByte, sum / kLargestSum});
    }
  }
}

}  // namespace

ByteWeights::ByteWeights(const float* weights, int inputs, int outputs)
    : inputs_(round_up(inputs, 16)),
      outputs_(round_up(outputs, 16)),
      weights_(static_cast<size_t>(inputs_) * outputs_),
      steps_(outputs_) {
  std::ranges::fill(steps_, kLeastStep);
  for (int in = 0; in < inputs; in += 16) {
    fit_block(weights + (ptrdiff_t{in} * outputs), std::min(16, inputs - in), outputs,
              steps_.data());
  }
  for (int in = 0; in < inputs; ++in) {
    for (int out = 0; out < outputs; ++out) {
      const int group = ((out / 16) * (inputs_ / 4)) + (in / 4);
      weights_[(64 * group) + (4 * (out % 16)) + (in % 4)] =
          rounded<int8_t>(*weights++ / steps_[out]);
    }
  }
}

}  // namespace stonezero
