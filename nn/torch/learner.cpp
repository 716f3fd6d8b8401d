#include "nn/torch/learner.h"

#include <torch/csrc/autograd/autograd.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "nn/torch/forward.h"

namespace stonezero {
namespace {

constexpr double kBeta1 = 0.9;
constexpr double kBeta2 = 0.99;
constexpr double kEpsilon = 1e-8;

// The mean cross-entropy of the rows, on the device, and the least that it could be.
struct Loss {
  Loss(const Tensor& logits, const Tensor& targets, Device device)
      : mean((torch::log_softmax(logits, 1) * upload(targets, device)).sum() / -logits.size(0)) {
    for (const float chance : std::span(targets.const_data_ptr<float>(), targets.numel())) {
      if (chance > 0) entropy -= chance * std::log(chance);
    }
    entropy /= static_cast<double>(logits.size(0));
  }

  double divergence() const { return mean.item<double>() - entropy; }  // waits for the device

  Tensor mean;
  double entropy = 0;
};

Loss policy_loss(const Tensor& logits, const TrainingBatch& batch, Device device) {
  const Tensor targets = staging(logits.sizes(), torch::kFloat, device);
  auto* target = targets.data_ptr<float>();
  const int64_t columns = logits.size(1);
  for (size_t row = 0; row < batch.positions.size; ++row) {
    target = std::copy_n(&batch.policies[row * batch.positions.actions.stride], columns, target);
  }
  return {logits, targets, device};
}

Loss value_loss(const Tensor& outcomes, const TrainingBatch& batch, Device device) {
  const Tensor targets = staging(outcomes.sizes(), torch::kFloat, device);
  auto* target = targets.data_ptr<float>();
  for (size_t row = 0; row < batch.positions.size; ++row) {
    const MoverValue value = batch.values[row];
    for (const float chance : {value.win(), value.draw, value.loss()}) *target++ = chance;
  }
  return {outcomes, targets, device};
}

Lists packed(const NumberLists& numbers, size_t rows, Device device) {
  std::vector<std::span<const uint16_t>> lists(rows);
  for (size_t row = 0; row < rows; ++row) lists[row] = numbers[row];
  return Lists::pack(lists, std::ssize(lists), device);
}

NetOutput outputs(const Forward& forward, const std::vector<Tensor>& parameters,
                  const PositionBatch& batch, Device device) {
  NumberLists features(forward.shape().info.max_features, batch.size);
  batch.list_features(batch.all_rows(), features);
  return forward.run(forward.prepare(parameters, NetForm::kTraining),
                     packed(features, batch.size, device),
                     packed(batch.actions, batch.size, device));
}

std::vector<Tensor> tensors_on(Device device, const Net& net) {
  std::vector<Tensor> tensors = tensors_of(net);
  for (Tensor& tensor : tensors) tensor = tensor.to(torch_device(device));
  return tensors;
}

Net net_of(const NetShape& shape, const std::vector<Tensor>& tensors) {
  Net net(shape, NetForm::kTraining);
  with_torch([&] {
    for (size_t i = 0; i < net.tensors.size(); ++i) {
      const Tensor host = tensors[i].cpu();
      std::copy_n(host.const_data_ptr<float>(), net.tensors[i].size(), net.tensors[i].data());
    }
  });
  if (!net.finite()) {
    throw RunError("training diverged: a weight is not finite; try a lower learner.learning_rate");
  }
  return net;
}

}  // namespace

// On the device, in floats.
struct Learner::Tensors {
  Forward forward;
  std::vector<Tensor> parameters;
  std::vector<Tensor> first_moments;
  std::vector<Tensor> second_moments;
};

Learner::Learner(const LearnerState& start, const LearnerConfig& config)
    : config_(config), steps_(start.steps) {
  at::set_num_threads(1);  // operators this small run best side by side, not split
  const Device device = config.device;
  tensors_ = with_torch([&] {
    return std::make_unique<Tensors>(Tensors{
        Forward(start.weights->shape, device), tensors_on(device, *start.weights),
        tensors_on(device, *start.first_moments), tensors_on(device, *start.second_moments)});
  });
}

Learner::~Learner() = default;

Losses Learner::step(std::span<const TrainingBatch> parts, double learning_rate, ThreadPool& pool) {
  const std::vector<Tensor>& parameters = tensors_->parameters;
  const Device device = config_.device;
  const double share = 1 / static_cast<double>(parts.size());
  std::vector<std::vector<Tensor>> gradients(parts.size());
  std::vector<Losses> part_losses(parts.size());
  const auto differentiate = [&](int part) {
    // Leaves of its own over the same weights: threads that share a leaf race on its graph node.
    std::vector<Tensor> leaves = parameters;
    for (Tensor& leaf : leaves) leaf = leaf.detach().requires_grad_();
    const NetOutput output = outputs(tensors_->forward, leaves, parts[part].positions, device);
    const Loss policy = policy_loss(output.logits, parts[part], device);
    const Loss value = value_loss(output.outcomes, parts[part], device);
    gradients[part] =
        torch::autograd::grad({(policy.mean + config_.value_weight * value.mean) * share}, leaves);
    part_losses[part] = {policy.divergence(), value.divergence()};
  };
  pool.run(static_cast<int>(parts.size()),
           [&](int part) { with_torch([&] { differentiate(part); }); });

  Losses losses;
  for (const Losses& part : part_losses) {
    losses.policy += share * part.policy;
    losses.value += share * part.value;
  }
  if (!std::isfinite(losses.policy + losses.value)) {
    throw RunError("training diverged: the loss is not finite; try a lower learner.learning_rate");
  }
  with_torch([&] {
    const at::NoGradGuard no_grad;
    std::vector<Tensor>& sums = gradients[0];
    for (size_t part = 1; part < parts.size(); ++part) {
      torch_internals::add_each(sums, gradients[part]);
    }
    // The fused update walks memory in order, so a gradient needs its parameter's very strides.
    for (Tensor& sum : sums) sum = sum.contiguous().flatten().view(sum.sizes());
    const Tensor steps = torch::full({}, static_cast<float>(++steps_), parameters[0].options());
    torch_internals::fused_adamw(parameters, sums, tensors_->first_moments,
                                 tensors_->second_moments, steps,
                                 {learning_rate, kBeta1, kBeta2, config_.weight_decay, kEpsilon});
  });
  return losses;
}

Net Learner::net() const {
  return net_of(tensors_->forward.shape(), tensors_->parameters).in_form(NetForm::kExported);
}

LearnerState Learner::state() const {
  const auto copy = [&](const std::vector<Tensor>& tensors) {
    return std::make_shared<Net>(net_of(tensors_->forward.shape(), tensors));
  };
  return {copy(tensors_->parameters), copy(tensors_->first_moments), copy(tensors_->second_moments),
          steps_};
}

Evaluations Learner::evaluate(const PositionBatch& batch) const {
  const at::NoGradGuard no_grad;
  const NetOutput output = outputs(tensors_->forward, tensors_->parameters, batch, config_.device);
  const Tensor chances = torch::softmax(output.outcomes, 1).cpu();
  const Tensor logits = output.logits.cpu();
  Evaluations out(batch);
  for (size_t row = 0; row < batch.size; ++row) {
    const float* outcome = chances.const_data_ptr<float>() + (3 * row);
    out.values[row] = {outcome[0] - outcome[2], outcome[1]};
    std::copy_n(logits.const_data_ptr<float>() + (row * logits.size(1)), batch.actions.counts[row],
                out.logits(row));
  }
  return out;
}

}  // namespace stonezero
