#include <optional>

#include "nn/cell/float_pass.h"
#include "nn/cell/integer_trunk.h"
#include "nn/cell/spec.h"
#include "nn/cpu/heads.h"

namespace stonezero {
namespace {

// One position at a time: a board's squares are batch enough.
class CellEvaluator final : public Evaluator {
 public:
  CellEvaluator(const Net& net, bool integers)
      : net_(net.in_form(net.form)),
        weights_(cell_tensors(net_.specs(), [&](size_t i) { return net_.tensors[i].data(); })),
        pass_(net.shape, !integers),
        heads_(net),
        features_(net.shape.info.max_features, 1) {
    if (integers) integers_.emplace(net, pass_.board().grid());
  }
  CellEvaluator(const CellEvaluator&) = delete;
  CellEvaluator& operator=(const CellEvaluator&) = delete;

  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override {
    for (const uint32_t& row : rows) {
      batch.list_features({&row, 1}, features_);
      const cell::Position position = pass_.board().read(features_[0]);
      if (integers_) {
        integers_->run(pass_.board().grid(), position, weights_, pass_.last_board());
      } else {
        pass_.trunk(position, weights_);
      }
      pass_.heads(weights_, batch.actions[row], out.logits(row));
      heads_.finish(pass_.summary(), 0, batch, {&row, 1}, out);
    }
  }

 private:
  Net net_;
  cell::Tensors weights_;  // the net's
  CellFloatPass pass_;
  std::optional<CellIntegerTrunk> integers_;
  Heads heads_;
  NumberLists features_;
};

// The net is so small that each evaluator quantizes its own copy.
EvaluatorFactory evaluators(const Net& net, bool integers) {
  return [shared = std::make_shared<const Net>(net.in_form(net.form)), integers] {
    return std::make_unique<CellEvaluator>(*shared, integers);
  };
}

}  // namespace

namespace cell {
extern const NetFamily kFamily;
constexpr NetFamily kFamily = {
    .name = "cell",
    .examples = "cell:3x32",
    .parse = CellSpec::parse,
    .cpu_evaluators = evaluators,
    .integers = "int16",
    .repays_a_gpu = false,
    .threads_per_learner_thread = 2,
    .smallest_batch_part = 32,
    .duels_only = true,
};
}  // namespace cell

}  // namespace stonezero
