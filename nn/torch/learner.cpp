#include "nn/torch/learner.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <torch/csrc/autograd/autograd.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "nn/torch/forward.h"

namespace stonezero {
namespace {

using torch::Tensor;

constexpr double kBeta1 = 0.9;
constexpr double kBeta2 = 0.99;
constexpr double kEpsilon = 1e-8;

// While it lives, this thread runs LibTorch without helpers, and flushes denormals to zero: the
// moments of rarely used rows decay into them, and they are many times slower.
class ThreadSettings {
 public:
  ThreadSettings() {
    at::internal::lazy_init_num_threads();
    at::Context::setFlushDenormal(true);
  }
  ~ThreadSettings() { at::Context::setFlushDenormal(false); }
  ThreadSettings(const ThreadSettings&) = delete;
  ThreadSettings& operator=(const ThreadSettings&) = delete;
};

// The mean cross-entropy of the rows. `excess` gets its excess over the targets' summed `entropy`.
Tensor cross_entropy(const Tensor& logits, const Tensor& targets, double entropy, double& excess) {
  const Tensor loss = (torch::log_softmax(logits, 1) * targets).sum() / -logits.size(0);
  excess = loss.item<double>() - (entropy / static_cast<double>(logits.size(0)));
  return loss;
}

double entropy_term(float probability) {
  return probability > 0 ? -probability * std::log(probability) : 0;
}

Tensor policy_loss(const Tensor& logits, const TrainingBatch& batch, double& divergence) {
  const Tensor targets = torch::empty_like(logits);
  auto* target = targets.data_ptr<float>();
  const int64_t columns = logits.size(1);
  double entropy = 0;
  for (size_t row = 0; row < batch.positions.size; ++row) {
    const float* policy = &batch.policies[row * batch.positions.actions.stride];
    for (int64_t i = 0; i < columns; ++i) entropy += entropy_term(policy[i]);
    target = std::copy_n(policy, columns, target);
  }
  return cross_entropy(logits, targets, entropy, divergence);
}

Tensor value_loss(const Tensor& outcomes, const TrainingBatch& batch, double& divergence) {
  const Tensor targets = torch::empty_like(outcomes);
  auto* target = targets.data_ptr<float>();
  double entropy = 0;
  for (size_t row = 0; row < batch.positions.size; ++row) {
    const MoverValue value = batch.values[row];
    for (const float probability : {value.win(), value.draw, value.loss()}) {
      entropy += entropy_term(probability);
      *target++ = probability;
    }
  }
  return cross_entropy(outcomes, targets, entropy, divergence);
}

std::vector<Tensor> tensors_of(const Net& net) {
  std::vector<Tensor> tensors;
  for (const TensorSpec& spec : net.specs()) {
    const Buffer<float>& values = net.tensors[tensors.size()];
    std::ranges::copy(values, tensors.emplace_back(torch::empty(spec.shape)).data_ptr<float>());
  }
  return tensors;
}

Net net_of(const NetShape& shape, const std::vector<Tensor>& tensors) {
  Net net(shape, NetForm::kTraining);
  for (size_t i = 0; i < net.tensors.size(); ++i) {
    std::copy_n(tensors[i].data_ptr<float>(), net.tensors[i].size(), net.tensors[i].data());
  }
  if (!net.finite()) {
    throw RunError("training diverged: a weight is not finite; try a lower learner.learning_rate");
  }
  return net;
}

}  // namespace

struct Learner::Tensors {
  std::vector<Tensor> parameters;
  std::vector<Tensor> first_moments;
  std::vector<Tensor> second_moments;
};

Learner::Learner(const LearnerState& start, const LearnerConfig& config)
    : shape_(start.weights->shape),
      config_(config),
      tensors_(std::make_unique<Tensors>()),
      steps_(start.steps) {
  at::set_num_threads(1);  // operators this small run best side by side, not split
  *tensors_ = {tensors_of(*start.weights), tensors_of(*start.first_moments),
               tensors_of(*start.second_moments)};
}

Learner::~Learner() = default;

Losses Learner::step(std::span<const TrainingBatch> parts, double learning_rate, ThreadPool& pool) {
  const std::vector<Tensor>& parameters = tensors_->parameters;
  const double share = 1 / static_cast<double>(parts.size());
  std::vector<std::vector<Tensor>> gradients(parts.size());
  std::vector<Losses> part_losses(parts.size());
  pool.run(static_cast<int>(parts.size()), [&](int part) {
    const ThreadSettings settings;
    // Leaves of its own over the same weights: threads that share a leaf race on its graph node.
    std::vector<Tensor> leaves = parameters;
    for (Tensor& leaf : leaves) leaf = leaf.detach().requires_grad_();
    const NetOutput output = forward(shape_, leaves, parts[part].positions, config_.path);
    const Tensor policy = policy_loss(output.logits, parts[part], part_losses[part].policy);
    const Tensor value = value_loss(output.outcomes, parts[part], part_losses[part].value);
    gradients[part] =
        torch::autograd::grad({(policy + config_.value_weight * value) * share}, leaves);
  });

  const ThreadSettings settings;
  const at::NoGradGuard no_grad;
  Losses losses;
  for (size_t part = 0; part < parts.size(); ++part) {
    losses.policy += share * part_losses[part].policy;
    losses.value += share * part_losses[part].value;
    if (part > 0) at::_foreach_add_(gradients[0], gradients[part]);
  }
  if (!std::isfinite(losses.policy + losses.value)) {
    throw RunError("training diverged: the loss is not finite; try a lower learner.learning_rate");
  }
  // The fused update walks memory in order, so a gradient must be laid out like its parameter.
  for (Tensor& gradient : gradients[0]) gradient = gradient.contiguous();
  const Tensor steps = torch::full({}, static_cast<float>(++steps_));
  at::_fused_adamw_(parameters, gradients[0], tensors_->first_moments, tensors_->second_moments, {},
                    std::vector(parameters.size(), steps), learning_rate, kBeta1, kBeta2,
                    config_.weight_decay, kEpsilon, /*amsgrad=*/false, /*maximize=*/false);
  return losses;
}

Net Learner::net() const {
  return net_of(shape_, tensors_->parameters).in_form(NetForm::kExported);
}

LearnerState Learner::state() const {
  return {std::make_shared<Net>(net_of(shape_, tensors_->parameters)),
          std::make_shared<Net>(net_of(shape_, tensors_->first_moments)),
          std::make_shared<Net>(net_of(shape_, tensors_->second_moments)), steps_};
}

void Learner::evaluate(const PositionBatch& batch, ForwardPath path, Evaluations& out) const {
  const at::NoGradGuard no_grad;
  const NetOutput output = forward(shape_, tensors_->parameters, batch, path);
  const Tensor chances = torch::softmax(output.outcomes, 1);
  for (size_t row = 0; row < batch.size; ++row) {
    const float* outcome = chances.data_ptr<float>() + (3 * row);
    out.values[row] = {outcome[0] - outcome[2], outcome[1]};
    std::copy_n(output.logits.data_ptr<float>() + (row * output.logits.size(1)),
                batch.actions.counts[row], out.logits(row));
  }
}

}  // namespace stonezero
