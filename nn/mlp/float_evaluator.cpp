#include "nn/mlp/float_evaluator.h"

#include <algorithm>

#include "nn/mlp/spec.h"

namespace stonezero {

MlpEvaluator::MlpEvaluator(const Net& net)
    : BlockEvaluator(net),
      widths_(net.shape.spec_as<MlpSpec>().widths),
      widest_(std::ranges::max(widths_)),
      hidden_(kBlock * widest_),
      active_values_(widest_),
      active_indices_(widest_) {
  for (size_t layer = 0; layer < widths_.size(); ++layer) {
    layers_.push_back(net.copy_layer(MlpSpec::layer_name(layer)));
  }
  for (const Patterns& patterns : net.shape.spec_as<MlpSpec>().patterns(net.shape.info)) {
    const Buffer<float>& weights = net.tensor(patterns.name(), "weight");
    tables_.push_back(
        {patterns, static_cast<int>(weights.size() / patterns.rows()), weights.clone()});
    patterns_on_.resize(patterns_on_.size() + patterns.most_on() + kListSlack);
  }
}

BlockEvaluator::Hidden MlpEvaluator::run_layers(const NumberLists& features, size_t positions) {
  for (size_t i = 0; i < positions; ++i) {
    const Rows on = {features[i].data(), features.counts[i], widths_[0]};
    float* hidden = &hidden_[i * widest_];
    kernels_->sum_rows(layers_[0].weight.data(), on, nullptr, layers_[0].bias.data(), hidden);
    for (const auto& [patterns, width, weights] : tables_) {
      const int count = patterns.list(features[i], patterns_on_.data());
      kernels_->sum_rows(weights.data(), {patterns_on_.data(), count, width}, nullptr, hidden,
                         hidden);
    }
  }

  // Most of a trained layer's outputs are zero after ReLU, so the next sums only the others' rows.
  for (size_t layer = 1; layer < widths_.size(); ++layer) {
    for (size_t i = 0; i < positions; ++i) {
      float* hidden = &hidden_[i * widest_];
      const int active = kernels_->positives(hidden, widths_[layer - 1], active_indices_.data(),
                                             active_values_.data());
      kernels_->sum_rows(layers_[layer].weight.data(),
                         {active_indices_.data(), active, widths_[layer]}, active_values_.data(),
                         layers_[layer].bias.data(), hidden);
    }
  }

  for (size_t i = 0; i < positions; ++i) kernels_->rectify(&hidden_[i * widest_], widths_.back());
  return {hidden_.data(), widest_};
}

}  // namespace stonezero
