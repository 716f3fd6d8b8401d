#include "nn/cpu/mlp.h"

#include <algorithm>

namespace stonezero {
namespace {

constexpr size_t kBlock = Heads::kBlock;

}  // namespace

MlpEvaluator::MlpEvaluator(const Net& net)
    : net_(net.in_form(NetForm::kExported)),
      heads_(net),
      features_(net.shape.info.max_features, kBlock),
      widest_(std::ranges::max(net.shape.widths)),
      hidden_(kBlock * widest_),
      active_values_(widest_),
      active_indices_(widest_) {}

void MlpEvaluator::evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                            Evaluations& out) {
  for (size_t first = 0; first < rows.size(); first += kBlock) {
    evaluate_block(batch, rows.subspan(first, std::min(kBlock, rows.size() - first)), out);
  }
}

void MlpEvaluator::evaluate_block(const PositionBatch& batch, std::span<const uint32_t> rows,
                                  Evaluations& out) {
  const Net& net = net_;
  const std::vector<int>& widths = net.shape.widths;

  batch.list_features(rows, features_);
  for (size_t i = 0; i < rows.size(); ++i) {
    const Rows on = {features_[i].data(), features_.counts[i], widths[0]};
    kernels_->sum_rows(net.weight(0), on, nullptr, net.bias(0), &hidden_[i * widest_]);
  }

  // Most of a trained layer's outputs are zero after ReLU, so the next sums only the others' rows.
  for (size_t layer = 1; layer < widths.size(); ++layer) {
    for (size_t i = 0; i < rows.size(); ++i) {
      float* hidden = &hidden_[i * widest_];
      const int active = kernels_->positives(hidden, widths[layer - 1], active_indices_.data(),
                                             active_values_.data());
      kernels_->sum_rows(net.weight(layer), {active_indices_.data(), active, widths[layer]},
                         active_values_.data(), net.bias(layer), hidden);
    }
  }

  for (size_t i = 0; i < rows.size(); ++i) kernels_->rectify(&hidden_[i * widest_], widths.back());
  heads_.answer(hidden_.data(), widest_, batch, rows, out);
}

}  // namespace stonezero
