#include <torch/csrc/autograd/autograd.h>

#include "nn/torch/batch_stager.h"
#include "nn/torch/device_function.h"
#include "nn/torch/gradients.h"

namespace stonezero {
namespace {

// Its gradient is the cross-entropy's.
Tensor mean_divergence(const Tensor& logits, const Tensor& targets) {
  return (at::xlogy(targets, targets) - (torch::log_softmax(logits, 1) * targets)).sum() /
         logits.size(0);
}

// It has the value of score_loss, and the gradient of score_slope.
Tensor mean_score_loss(const Tensor& outputs, const Tensor& targets) {
  const Tensor fixed = outputs.detach();
  const Tensor held = fixed.clamp(-kLargestScoreOutput, kLargestScoreOutput);
  const Tensor slopes =
      ((held.sinh() - targets) / held.cosh()).clamp(-kSteepestScoreSlope, kSteepestScoreSlope);
  return (((fixed - targets.asinh()).square() / 2) + (slopes * (outputs - fixed))).mean();
}

// Of a batch, or of one thread's part of it. Its calls are all on one stream.
class Autograd {
 public:
  Autograd(const Forward& forward, const Weights& parameters, const LearnerConfig& config)
      : forward_(&forward),
        parameters_(&parameters),
        config_(config),
        stager_(forward, config.device),
        differentiate_(config.device, [this](const auto& slice) { return differentiate(slice); }) {}
  Autograd(const Autograd&) = delete;
  Autograd& operator=(const Autograd&) = delete;

  void stage(std::span<const TrainingBatch> parts, double weight, ThreadPool& pool) {
    slices_ = stager_.stage(parts, weight, pool);
  }

  // On what was staged. It does not wait for the device.
  void run() {
    terms_.clear();
    for (const BatchStager::Slice& slice : slices_) {
      differentiate_.send(slice);
      if (!terms_.empty()) {
        torch_internals::add_each(terms_, differentiate_.run());
        continue;
      }
      terms_ = differentiate_.run();
      if (slices_.size() == 1) break;
      for (Tensor& term : terms_) term = term.clone();  // the next slice's may take their place
    }
    losses_ = terms_.back();
    terms_.pop_back();
  }

  void compute(const TrainingBatch& batch, double weight) {
    ThreadPool alone(1);
    stage({&batch, 1}, weight, alone);
    run();
  }

  const std::vector<Tensor>& terms() const { return terms_; }

  Tensor diverged() const { return losses_.sum().isfinite().logical_not().to(torch::kFloat); }

  // It waits for the device.
  Losses losses() const {
    const Tensor host = losses_.cpu();
    return {host.const_data_ptr<float>()[0], host.const_data_ptr<float>()[1]};
  }

 private:
  // The slice's gradients, and then both losses in one tensor.
  std::vector<Tensor> differentiate(const BatchStager::Slice& slice) const {
    using enum BatchStager::Input;
    const NetShape& shape = forward_->shape();
    // Leaves of its own over the same weights: threads that share a leaf race on its graph node.
    std::vector<Tensor> leaves = *parameters_;
    for (Tensor& leaf : leaves) leaf = leaf.detach().requires_grad_();
    const NetOutput output =
        forward_->run(forward_->prepare(leaves), {slice[kFeatures], slice[kFeatureCounts]},
                      {slice[kLegal], slice[kLegalCounts]});
    const Tensor policy = mean_divergence(output.logits, slice[kPolicies]);
    const Tensor value = (value_outputs(shape.info) == 1 ? mean_score_loss : mean_divergence)(
        output.heads.at(kValueHead), slice[kValues]);
    Tensor loss = policy + config_.value_weight * value;
    if (shape.has_chances_head()) {
      loss = loss + mean_divergence(output.heads.at(kChancesHead), slice[kEndings]);
    }
    if (shape.spec->learns_owners()) {
      const Tensor errors = output.owners.to(torch::kFloat) - slice[kOwners];
      loss = loss + config_.owner_weight * errors.square().mean();
    }
    std::vector<Tensor> results = torch::autograd::grad({loss * slice[kShare]}, leaves);
    // The fused update walks memory in order.
    for (Tensor& result : results) result = result.contiguous().flatten().view(result.sizes());
    results.push_back(torch::stack({policy.detach(), value.detach()}) * slice[kShare]);
    return results;
  }

  const Forward* forward_;
  const Weights* parameters_;
  LearnerConfig config_;
  BatchStager stager_;
  DeviceFunction differentiate_;
  std::vector<BatchStager::Slice> slices_;
  std::vector<Tensor> terms_;
  Tensor losses_;  // the policy's and the value's, on the device
};

// A device takes all the parts as one batch.
class DeviceGradients final : public Gradients {
 public:
  DeviceGradients(const Forward& forward, const Weights& parameters, const LearnerConfig& config)
      : whole_(forward, parameters, config) {}

  void stage(std::span<const TrainingBatch> parts, ThreadPool& pool) override {
    whole_.stage(parts, 1, pool);
  }

  Terms compute(std::span<const TrainingBatch> /*parts*/, ThreadPool& /*pool*/) override {
    whole_.run();
    Terms terms;
    for (const Tensor& term : whole_.terms()) terms.push_back({term});
    return terms;
  }

  Tensor diverged() const override { return whole_.diverged(); }
  Losses losses() const override { return whole_.losses(); }

 private:
  Autograd whole_;
};

}  // namespace

std::unique_ptr<Gradients> autograd_gradients(const Forward& forward, const Weights& parameters,
                                              const LearnerConfig& config) {
  if (!config.device.own_kernels())
    return std::make_unique<DeviceGradients>(forward, parameters, config);
  return std::make_unique<GradientsByPart<Autograd>>(forward, parameters, config);
}

}  // namespace stonezero
