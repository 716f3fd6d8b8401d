#pragma once

#include "nn/cpu/block_evaluator.h"
#include "nn/cpu/byte_weights.h"

namespace stonezero {

// An MLP of two or more layers, quantized as it is loaded: the first to 16 bits, the others to 8.
// Activations are scaled for each position, so no calibration is needed.
class IntegerMlpEvaluator final : public BlockEvaluator {
 public:
  explicit IntegerMlpEvaluator(const Net& net);

 private:
  struct Layer {
    ByteWeights weights;
    Buffer<float> bias;
  };

  Hidden run_layers(const NumberLists& features, size_t positions) override;

  const IntegerKernels* kernels_ = current_kernels().integer;
  int first_width_;
  float first_step_;
  Buffer<int16_t> first_;  // (features + 1, first_width): the bias is the last row
  std::vector<Layer> layers_;

  size_t stride_;
  Buffer<int16_t> sums_;
  Buffer<uint8_t> bytes_;  // (block, stride): a layer's inputs
  Buffer<float> hidden_;   // (block, stride): its outputs
};

}  // namespace stonezero
