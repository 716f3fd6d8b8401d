#include "nn/board_inputs.h"

#include <algorithm>
#include <utility>

namespace stonezero {
namespace {

class BoardEvaluator final : public Evaluator, public FeatureSource {
 public:
  BoardEvaluator(std::unique_ptr<Evaluator> inner, const GameInfo& info)
      : inner_(std::move(inner)),
        stone_features_(with_board_inputs(info).features),
        batch_(info, 0) {}

  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override {
    batch_ = batch;
    game_ = batch.source;
    batch_.source = this;
    inner_->evaluate(batch_, rows, out);
  }

 private:
  void list_features(StateSpan states, std::span<const uint32_t> rows,
                     NumberLists& out) const override {
    game_->list_features(states, rows, out);
    // Every game lists its stones first.
    const auto is_stone = [end = stone_features_](Feature feature) { return feature < end; };
    for (size_t i = 0; i < rows.size(); ++i) {
      out.counts[i] = static_cast<uint16_t>(std::ranges::count_if(out[i], is_stone));
    }
  }

  std::unique_ptr<Evaluator> inner_;
  int stone_features_;
  PositionBatch batch_;
  const FeatureSource* game_ = nullptr;
};

}  // namespace

GameInfo with_board_inputs(GameInfo info) {
  info.feature_planes = info.stone_planes;
  info.features = info.stone_planes * info.ranks * info.files;
  return info;
}

EvaluatorFactory given_board_inputs(EvaluatorFactory evaluators, const GameInfo& info) {
  return [make = std::move(evaluators), info] {
    return std::make_unique<BoardEvaluator>(make(), info);
  };
}

}  // namespace stonezero
