#pragma once

#include "nn/kernels/byte_weights.h"
#include "nn/mlp/block_evaluator.h"
#include "nn/mlp/pattern_table.h"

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
  // The first layer for more features than 16 bits can sum at once. Returns the step of `out`.
  float sum_in_runs(std::span<const Feature> features, const int16_t* start, uint8_t* out);
  // What the features' rows are added to: the bias, and the patterns' rows.
  const int16_t* start_of(std::span<const Feature> features);

  const IntegerKernels* kernels_ = current_kernels().integer;
  int first_width_;
  std::shared_ptr<std::vector<BytePatternTable>> tables_;  // copies of this only read them
  float first_step_;
  Buffer<int16_t> first_;  // (features + 1, first_width): the bias is the last row
  std::vector<Layer> layers_;

  size_t stride_;
  std::vector<uint16_t> patterns_on_;
  Buffer<int16_t> start_;
  Buffer<int16_t> sums_;
  Buffer<int16_t> zeros_;
  Buffer<float> long_sums_;
  Buffer<uint8_t> bytes_;  // (block, stride): a layer's inputs
  Buffer<float> hidden_;   // (block, stride): its outputs
};

}  // namespace stonezero
