#include <torch/csrc/autograd/autograd.h>

#include <algorithm>
#include <cmath>

#include "nn/torch/batch_slicer.h"
#include "nn/torch/gradients.h"

namespace stonezero {
namespace {

// As wide as the logits, so the cost follows the rows' own legal actions.
Tensor policy_targets(const TrainingBatch& batch, std::span<const uint32_t> rows, int64_t width,
                      Device device) {
  Tensor targets = staging({std::ssize(rows), width}, torch::kFloat, device);
  auto* target = targets.data_ptr<float>();
  const NumberLists& legal = batch.positions.actions;
  for (const uint32_t row : rows) {
    target = std::copy_n(&batch.policies[row * legal.stride], legal.counts[row], target);
    target = std::fill_n(target, width - legal.counts[row], 0.0F);
  }
  return targets;
}

// `write(row, out)` writes one row's, and returns their end.
template <class Write>
Tensor head_targets(std::span<const uint32_t> rows, int outputs, Device device,
                    const Write& write) {
  Tensor targets = staging({std::ssize(rows), outputs}, torch::kFloat, device);
  auto* target = targets.data_ptr<float>();
  for (const uint32_t row : rows) target = write(row, target);
  return targets;
}

Tensor owner_targets(const TrainingBatch& batch, std::span<const uint32_t> rows, Device device) {
  const size_t squares = batch.owners.size() / batch.values.size();
  Tensor targets =
      staging({std::ssize(rows), static_cast<int64_t>(squares)}, torch::kFloat, device);
  auto* target = targets.data_ptr<float>();
  for (const uint32_t row : rows)
    target = std::copy_n(&batch.owners[row * squares], squares, target);
  return targets;
}

double mean_entropy(const Tensor& targets) {
  double sum = 0;
  for (const float chance : std::span(targets.const_data_ptr<float>(), targets.numel())) {
    if (chance > 0) sum -= chance * std::log(chance);
  }
  return sum / static_cast<double>(targets.size(0));
}

Tensor mean_cross_entropy(const Tensor& logits, const Tensor& targets) {
  return (torch::log_softmax(logits, 1) * targets).sum() / -logits.size(0);
}

// It has the value of score_loss, and the gradient of score_slope.
Tensor mean_score_loss(const Tensor& outputs, const Tensor& targets) {
  const Tensor fixed = outputs.detach();
  const Tensor held = fixed.clamp(-kLargestScoreOutput, kLargestScoreOutput);
  const Tensor slopes =
      ((held.sinh() - targets) / held.cosh()).clamp(-kSteepestScoreSlope, kSteepestScoreSlope);
  return (((fixed - targets.asinh()).square() / 2) + (slopes * (outputs - fixed))).mean();
}

// One thread's part of a step. Its calls are all on one stream.
class AutogradPart {
 public:
  AutogradPart(const Forward& forward, const Weights& parameters, const LearnerConfig& config)
      : forward_(&forward),
        parameters_(&parameters),
        config_(config),
        slicer_(forward, config.device) {}

  // It does not wait for the device.
  void compute(std::span<const TrainingBatch> batches, double weight) {
    terms_.clear();
    entropies_ = {};
    for (const TrainingBatch& batch : batches) {
      const auto add = [&](std::span<const uint32_t> rows, const Lists& on, const Lists& legal) {
        const double share =
            weight * (static_cast<double>(rows.size()) / static_cast<double>(batch.positions.size));
        std::vector<Tensor> more = differentiate(batch, rows, on, legal, share);
        if (terms_.empty()) {
          terms_ = std::move(more);
        } else {
          torch_internals::add_each(terms_, more);
        }
      };
      slicer_.for_each(batch.positions, add);
    }
    cross_entropies_ = terms_.back();
    terms_.pop_back();
  }

  const std::vector<Tensor>& terms() const { return terms_; }

  Tensor diverged() const {
    return cross_entropies_.sum().isfinite().logical_not().to(torch::kFloat);
  }

  // It waits for the device.
  Losses losses() const {
    const Tensor host = cross_entropies_.cpu();
    const auto* means = host.const_data_ptr<float>();
    return {means[0] - entropies_.policy, means[1] - entropies_.value};
  }

 private:
  // One slice's gradients, and then both cross-entropies in one tensor. Adds to the entropies.
  std::vector<Tensor> differentiate(const TrainingBatch& batch, std::span<const uint32_t> rows,
                                    const Lists& on, const Lists& legal, double share) {
    const Device device = config_.device;
    const Tensor policies = policy_targets(batch, rows, legal.indices.size(1), device);
    const int outputs = value_outputs(forward_->shape().info);
    const Tensor values = head_targets(rows, outputs, device, [&](uint32_t row, float* out) {
      return batch.value_targets(row, out);
    });
    // Leaves of its own over the same weights: threads that share a leaf race on its graph node.
    std::vector<Tensor> leaves = *parameters_;
    for (Tensor& leaf : leaves) leaf = leaf.detach().requires_grad_();
    const NetOutput output = forward_->run(forward_->prepare(leaves), on, legal);
    const Tensor policy = mean_cross_entropy(output.logits, upload(policies, device));
    const Tensor value = (outputs == 1 ? mean_score_loss : mean_cross_entropy)(
        output.heads.at(kValueHead), upload(values, device));
    Tensor loss = policy + config_.value_weight * value;
    if (forward_->shape().has_chances_head()) {
      const auto ending = [&](uint32_t row, float* out) {
        return TrainingBatch::outcome_targets(batch.results[row], out);
      };
      const Tensor endings = upload(head_targets(rows, outputs, device, ending), device);
      loss = loss + mean_cross_entropy(output.heads.at(kChancesHead), endings);
    }
    if (forward_->shape().spec->learns_owners()) {
      const Tensor owners = upload(owner_targets(batch, rows, device), device);
      loss =
          loss + config_.owner_weight * (output.owners.to(torch::kFloat) - owners).square().mean();
    }
    std::vector<Tensor> results = torch::autograd::grad({loss * share}, leaves);
    // The fused update walks memory in order.
    for (Tensor& result : results) result = result.contiguous().flatten().view(result.sizes());
    results.push_back(torch::stack({policy.detach(), value.detach()}) * share);
    entropies_ += {share * mean_entropy(policies), outputs == 1 ? 0 : share * mean_entropy(values)};
    return results;
  }

  const Forward* forward_;
  const Weights* parameters_;
  LearnerConfig config_;
  BatchSlicer slicer_;
  std::vector<Tensor> terms_;
  Tensor cross_entropies_;  // the policy's and the value's, on the device
  Losses entropies_;        // of their targets: the least that they could be
};

class AutogradGradients final : public GradientsByPart<AutogradPart> {
 public:
  using GradientsByPart::GradientsByPart;

  Tensor diverged() const override {
    Tensor any = parts()[0].diverged();
    for (size_t i = 1; i < parts().size(); ++i) any = any.maximum(parts()[i].diverged());
    return any;
  }
};

}  // namespace

std::unique_ptr<Gradients> autograd_gradients(const Forward& forward, const Weights& parameters,
                                              const LearnerConfig& config) {
  return std::make_unique<AutogradGradients>(forward, parameters, config);
}

}  // namespace stonezero
