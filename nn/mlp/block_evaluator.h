#pragma once

#include "nn/cpu/heads.h"

namespace stonezero {

// What an MLP's evaluators share: positions go through in blocks, from their features to the heads.
class BlockEvaluator : public Evaluator {
 public:
  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) final {
    for (size_t first = 0; first < rows.size(); first += kBlock) {
      const auto block = rows.subspan(first, std::min(kBlock, rows.size() - first));
      batch.list_features(block, features_);
      const Hidden hidden = run_layers(features_, block.size());
      heads_.answer(hidden.rows, hidden.stride, batch, block, out);
    }
  }

 protected:
  static constexpr size_t kBlock = Heads::kBlock;

  // The last hidden layer, after its ReLU.
  struct Hidden {
    const float* rows;
    size_t stride;
  };

  explicit BlockEvaluator(const Net& net)
      : heads_(net), features_(net.shape.info.max_features, kBlock) {}

  virtual Hidden run_layers(const NumberLists& features, size_t positions) = 0;

 private:
  Heads heads_;
  NumberLists features_;
};

}  // namespace stonezero
