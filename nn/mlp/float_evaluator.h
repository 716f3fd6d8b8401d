#pragma once

#include "nn/mlp/block_evaluator.h"
#include "nn/mlp/patterns.h"

namespace stonezero {

// An MLP in floats, with every layer treated as sparse.
class MlpEvaluator final : public BlockEvaluator {
 public:
  explicit MlpEvaluator(const Net& net);

 private:
  struct PatternTable {
    Patterns patterns;
    int width;
    Buffer<float> weights;
  };

  Hidden run_layers(const NumberLists& features, size_t positions) override;

  const RowKernels* kernels_ = current_kernels().rows;
  std::vector<int> widths_;
  std::vector<LayerWeights> layers_;
  std::vector<PatternTable> tables_;
  std::vector<uint16_t> patterns_on_;
  size_t widest_;
  Buffer<float> hidden_;  // (block, widest): each position's latest layer, before its ReLU
  Buffer<float> active_values_;
  Buffer<uint16_t> active_indices_;
};

}  // namespace stonezero
