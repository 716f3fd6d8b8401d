#pragma once

#include "nn/cpu/kernels.h"
#include "nn/evaluator.h"
#include "nn/net.h"

namespace stonezero {

// Runs a net on one core. Each position has its own sums in a fixed order, so its answer is the
// same, bit for bit, in any batch.
class CpuEvaluator final : public Evaluator {
 public:
  explicit CpuEvaluator(const Net& net, const Kernels& kernels = best_kernels());

  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override;

 private:
  void evaluate_block(const PositionBatch& batch, std::span<const uint32_t> rows, Evaluations& out);

  Net net_;  // its own copy: cores that read the same weights slow each other down
  const Kernels* kernels_;
  size_t widest_;
  Buffer<float> hidden_;  // (block, widest): each position's latest layer, before its ReLU
  Buffer<float> active_values_;
  Buffer<uint16_t> active_indices_;
};

inline EvaluatorFactory cpu_evaluators(std::shared_ptr<const Net> net) {
  return [net = std::move(net)] { return std::make_unique<CpuEvaluator>(*net); };
}

}  // namespace stonezero
