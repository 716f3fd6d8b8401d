#pragma once

#include "nn/cpu/heads.h"

namespace stonezero {

// An MLP in floats, with every layer treated as sparse.
class MlpEvaluator final : public Evaluator {
 public:
  explicit MlpEvaluator(const Net& net);

  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override;

 private:
  void evaluate_block(const PositionBatch& batch, std::span<const uint32_t> rows, Evaluations& out);

  const RowKernels* kernels_ = current_kernels().rows;
  Net net_;
  Heads heads_;
  NumberLists features_;
  size_t widest_;
  Buffer<float> hidden_;  // (block, widest): each position's latest layer, before its ReLU
  Buffer<float> active_values_;
  Buffer<uint16_t> active_indices_;
};

}  // namespace stonezero
