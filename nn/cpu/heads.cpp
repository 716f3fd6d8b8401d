#include "nn/cpu/heads.h"

#include <array>

#include "core/error.h"
#include "core/lanes.h"

namespace stonezero {
namespace {

// Finite weights can still overflow, and a search cannot choose among NaNs.
Ints in_range(Floats logits) { return (logits < 1e30F) & (logits > -1e30F); }

}  // namespace

Heads::Heads(const Net& net)
    : policy_(net.copy_layer(kPolicyHead)),
      value_(net.copy_layer(kValueHead)),
      chances_(net.copy_layer(net.shape.has_chances_head() ? kChancesHead : kValueHead)),
      width_(net.shape.spec->head_inputs()) {}

void Heads::answer(const float* hidden, size_t stride, const PositionBatch& batch,
                   std::span<const uint32_t> rows, Evaluations& out) const {
  for (size_t i = 0; i < rows.size(); ++i) {
    const Rows legal = {batch.actions[rows[i]].data(), batch.actions.counts[rows[i]], width_};
    kernels_->dot_rows(policy_weight(), legal, hidden + (i * stride), policy_bias(),
                       out.logits(rows[i]));
  }
  finish(hidden, stride, batch, rows, out);
}

void Heads::finish(const float* hidden, size_t stride, const PositionBatch& batch,
                   std::span<const uint32_t> rows, Evaluations& out) const {
  Ints bounded = all(-1);
  const auto read_outcomes = [&](const LayerWeights& head, std::vector<MoverValue>& values) {
    static constexpr std::array<uint16_t, kLanes> kOutcomes = {0, 1, 2, 2};  // a whole register
    std::array<float, kBlock * kLanes> outcomes;
    for (size_t i = 0; i < rows.size(); ++i) {
      kernels_->dot_rows(head.weight.data(), {kOutcomes.data(), kLanes, width_},
                         hidden + (i * stride), head.bias.data(), &outcomes[i * kLanes]);
    }
    for (size_t i = 0; i < rows.size(); ++i) {
      const Floats logits = load_lanes(&outcomes[i * kLanes]);
      bounded &= in_range(logits);
      const Floats odds = fast_exp(logits - largest_lane(logits));
      const float scale = 1 / (odds[0] + odds[1] + odds[2]);
      values[rows[i]] = {(odds[0] - odds[2]) * scale, odds[1] * scale};
    }
  };
  read_outcomes(value_, out.values);
  if (!out.chances.empty()) read_outcomes(chances_, out.chances);
  for (const uint32_t row : rows) {
    const int count = batch.actions.counts[row];
    for (int i = 0; i < count; i += kLanes) {
      bounded &= in_range(load_lanes(out.logits(row) + i)) | (i + kLaneNumbers >= count);
    }
  }
  if ((bounded[0] & bounded[1] & bounded[2] & bounded[3]) == 0) {
    throw RunError("the net's outputs overflow: its training diverged");
  }
}

}  // namespace stonezero
