#include "nn/board_inputs.h"

#include <utility>

namespace stonezero {
namespace {

class BoardEvaluator final : public Evaluator, public FeatureSource {
 public:
  BoardEvaluator(std::unique_ptr<Evaluator> inner, const GameInfo& info)
      : inner_(std::move(inner)),
        most_features_(info.max_features),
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
    if (all_.counts.size() < rows.size()) all_ = NumberLists(most_features_, rows.size());
    game_->list_features(states, rows, all_);
    for (size_t i = 0; i < rows.size(); ++i) {
      Feature* const first = &out.numbers[i * out.stride];
      Feature* next = first;
      for (const Feature feature : all_[i]) {
        *next = feature;
        next += feature < stone_features_ ? 1 : 0;
      }
      out.counts[i] = static_cast<uint16_t>(next - first);
    }
  }

  std::unique_ptr<Evaluator> inner_;
  int most_features_;
  int stone_features_;
  PositionBatch batch_;
  const FeatureSource* game_ = nullptr;
  mutable NumberLists all_{0, 0};
};

}  // namespace

GameInfo with_board_inputs(GameInfo info) {
  info.feature_planes = info.stone_planes;
  info.features = info.stone_planes * info.ranks * info.files;
  info.max_features = std::min(info.max_features, info.ranks * info.files);
  return info;
}

EvaluatorFactory given_board_inputs(EvaluatorFactory evaluators, const GameInfo& info) {
  return [make = std::move(evaluators), info] {
    return std::make_unique<BoardEvaluator>(make(), info);
  };
}

}  // namespace stonezero
