#include "nn/cpu/mlp.h"

#include <algorithm>

namespace stonezero {

MlpEvaluator::MlpEvaluator(const Net& net)
    : BlockEvaluator(net),
      net_(net.in_form(NetForm::kExported)),
      widest_(std::ranges::max(net.shape.widths)),
      hidden_(kBlock * widest_),
      active_values_(widest_),
      active_indices_(widest_) {}

BlockEvaluator::Hidden MlpEvaluator::run_layers(const NumberLists& features, size_t positions) {
  const Net& net = net_;
  const std::vector<int>& widths = net.shape.widths;

  for (size_t i = 0; i < positions; ++i) {
    const Rows on = {features[i].data(), features.counts[i], widths[0]};
    kernels_->sum_rows(net.weight(0), on, nullptr, net.bias(0), &hidden_[i * widest_]);
  }

  // Most of a trained layer's outputs are zero after ReLU, so the next sums only the others' rows.
  for (size_t layer = 1; layer < widths.size(); ++layer) {
    for (size_t i = 0; i < positions; ++i) {
      float* hidden = &hidden_[i * widest_];
      const int active = kernels_->positives(hidden, widths[layer - 1], active_indices_.data(),
                                             active_values_.data());
      kernels_->sum_rows(net.weight(layer), {active_indices_.data(), active, widths[layer]},
                         active_values_.data(), net.bias(layer), hidden);
    }
  }

  for (size_t i = 0; i < positions; ++i) kernels_->rectify(&hidden_[i * widest_], widths.back());
  return {hidden_.data(), widest_};
}

}  // namespace stonezero
