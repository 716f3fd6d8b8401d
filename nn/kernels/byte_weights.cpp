#include "nn/kernels/byte_weights.h"

#include <algorithm>

namespace stonezero {

ByteWeights::ByteWeights(const float* weights, int inputs, int outputs)
    : inputs_(round_up(inputs, 16)),
      outputs_(round_up(outputs, 16)),
      weights_(static_cast<size_t>(inputs_) * outputs_),
      steps_(outputs_) {
  std::ranges::fill(steps_, kLeastStep);
  const float* weight = weights;
  for (int in = 0; in < inputs; ++in) {
    for (int out = 0; out < outputs; ++out) {
      steps_[out] = std::max(steps_[out], std::abs(*weight++) / kTopByte);
    }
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
