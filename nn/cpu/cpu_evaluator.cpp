#include "nn/cpu/cpu_evaluator.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"

namespace stonezero {
namespace {

// Positions that pass through a layer together, while its weights are in the nearest cache.
constexpr size_t kBlock = 16;

// Finite weights can still overflow, and a search cannot choose among NaNs.
void check_range(std::span<const float> logits) {
  int wild = 0;
  for (const float logit : logits) wild |= std::abs(logit) < 1e30F ? 0 : 1;
  if (wild != 0) throw RunError("the net's outputs overflow: its training diverged");
}

MoverValue softmax_value(const std::array<float, 3>& logits) {
  const float top = std::ranges::max(logits);
  const float win = std::exp(logits[0] - top);
  const float draw = std::exp(logits[1] - top);
  const float loss = std::exp(logits[2] - top);
  const float scale = 1 / (win + draw + loss);
  return {(win - loss) * scale, draw * scale};
}

}  // namespace

CpuEvaluator::CpuEvaluator(const Net& net, const Kernels& kernels)
    : net_(net.clone()),
      kernels_(&kernels),
      widest_(std::ranges::max(net.shape.widths)),
      hidden_(kBlock * widest_),
      active_values_(widest_),
      active_indices_(widest_) {}

void CpuEvaluator::evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                            Evaluations& out) {
  for (size_t first = 0; first < rows.size(); first += kBlock) {
    evaluate_block(batch, rows.subspan(first, std::min(kBlock, rows.size() - first)), out);
  }
}

void CpuEvaluator::evaluate_block(const PositionBatch& batch, std::span<const uint32_t> rows,
                                  Evaluations& out) {
  const Net& net = net_;
  const std::vector<int>& widths = net.shape.widths;

  for (size_t i = 0; i < rows.size(); ++i) {
    const Rows on = {batch.features(rows[i]).data(), batch.feature_counts[rows[i]], widths[0]};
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

  const int width = widths.back();
  for (size_t i = 0; i < rows.size(); ++i) {
    static constexpr std::array<uint16_t, 3> kOutcomes = {0, 1, 2};
    float* hidden = &hidden_[i * widest_];
    kernels_->rectify(hidden, width);
    const Rows legal = {batch.actions(rows[i]).data(), batch.action_counts[rows[i]], width};
    kernels_->dot_rows(net.weight(net.policy_layer()), legal, hidden, net.bias(net.policy_layer()),
                       out.logits(rows[i]));
    std::array<float, 3> outcomes{};
    kernels_->dot_rows(net.weight(net.value_layer()), {kOutcomes.data(), 3, width}, hidden,
                       net.bias(net.value_layer()), outcomes.data());
    check_range({out.logits(rows[i]), batch.action_counts[rows[i]]});
    check_range(outcomes);
    out.values[rows[i]] = softmax_value(outcomes);
  }
}

}  // namespace stonezero
