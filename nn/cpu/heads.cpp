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
      width_(net.shape.spec->head_inputs()),
      seats_(net.shape.info.seats),
      payoff_unit_(net.shape.info.payoff_unit) {}

void Heads::answer(const float* hidden, size_t stride, const PositionBatch& batch,
                   std::span<const uint32_t> rows, Evaluations& out) const {
  for (size_t i = 0; i < rows.size(); ++i) {
    const Rows legal = {batch.actions[rows[i]].data(), batch.actions.counts[rows[i]], width_};
    kernels_->dot_rows(policy_weight(), legal, hidden + (i * stride), policy_bias(),
                       out.logits(rows[i]));
  }
  finish(hidden, stride, batch, rows, out);
}

// The value of a game that has not two players. False if it has overflowed.
bool Heads::read_seats(const float* hidden, uint32_t row, Evaluations& out) const {
  constexpr int kRoom = 2 * kLanes;
  std::array<uint16_t, kRoom> outputs{};
  for (int i = 0; i < seats_; ++i) outputs[i] = static_cast<uint16_t>(i);
  std::array<float, kRoom + kListSlack> all_logits;
  kernels_->dot_rows(value_.weight.data(),
                     {outputs.data(), seats_ > kLanes ? kRoom : kLanes, width_}, hidden,
                     value_.bias.data(), all_logits.data());
  const std::span logits(all_logits.data(), seats_);
  if (!std::ranges::all_of(logits, [](float logit) { return std::abs(logit) < 1e30F; }))
    return false;
  if (seats_ == 1) {
    out.values[row] = score_to_come(logits[0], payoff_unit_);
    return true;
  }
  const float top = std::ranges::max(logits);
  float total = 0;
  for (float& logit : logits) total += logit = std::exp(logit - top);
  for (float& odds : logits) odds /= total;
  out.set_shares(row, logits.data());
  return true;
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
  if (seats_ == 2) {
    read_outcomes(value_, out.values);
    if (!out.chances.empty()) read_outcomes(chances_, out.chances);
  }
  for (size_t i = 0; seats_ != 2 && i < rows.size(); ++i) {
    if (!read_seats(hidden + (i * stride), rows[i], out)) bounded = all(0);
  }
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
