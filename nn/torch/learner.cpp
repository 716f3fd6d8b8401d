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

// The targets are as wide as the logits, so the cost follows the rows' own legal actions.
Loss policy_loss(const Tensor& logits, const TrainingBatch& batch, std::span<const uint32_t> rows,
                 Device device) {
  const Tensor targets = staging(logits.sizes(), torch::kFloat, device);
  auto* target = targets.data_ptr<float>();
  const NumberLists& legal = batch.positions.actions;
  for (const uint32_t row : rows) {
    target = std::copy_n(&batch.policies[row * legal.stride], legal.counts[row], target);
    target = std::fill_n(target, logits.size(1) - legal.counts[row], 0.0F);
  }
  return {logits, targets, device};
}

Loss value_loss(const Tensor& outcomes, const TrainingBatch& batch, std::span<const uint32_t> rows,
                Device device) {
  const Tensor targets = staging(outcomes.sizes(), torch::kFloat, device);
  auto* target = targets.data_ptr<float>();
  for (const uint32_t row : rows) {
    const MoverValue value = batch.values[row];
    for (const float chance : {value.win(), value.draw, value.loss()}) *target++ = chance;
  }
  return {outcomes, targets, device};
}

// Calls work(rows, the net's output for them) for each slice of the batch. Only a large game's
// batch has more than one. `features` is scratch, and grows as needed.
template <class Work>
void for_each_output(const Forward& forward, const Weights& parameters, const PositionBatch& batch,
                     Device device, NumberLists& features, const Work& work) {
  const std::vector<uint32_t> all = batch.all_rows();
  const size_t most = std::min(forward.most_rows(), all.size());
  if (features.counts.size() < most)
    features = NumberLists(forward.shape().info.max_features, most);
  for (size_t first = 0; first < all.size(); first += most) {
    const auto rows = std::span(all).subspan(first, std::min(most, all.size() - first));
    batch.list_features(rows, features);
    std::vector<std::span<const uint16_t>> on(rows.size());
    std::vector<std::span<const uint16_t>> legal(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      on[i] = features[i];
      legal[i] = batch.actions[rows[i]];
    }
    work(rows, forward.run(forward.prepare(parameters), Lists::pack(on, std::ssize(rows), device),
                           Lists::pack(legal, std::ssize(rows), device)));
  }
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
  std::vector<NumberLists> features;  // on the host: scratch for each part of a batch
};

Learner::Learner(const LearnerState& start, const LearnerConfig& config)
    : config_(config), steps_(start.steps) {
  at::set_num_threads(1);  // operators this small run best side by side, not split
  const Device device = config.device;
  tensors_ = with_torch([&] {
    return std::make_unique<Tensors>(
        Tensors{Forward(start.weights->shape, NetForm::kTraining, device),
                tensors_on(device, *start.weights),
                tensors_on(device, *start.first_moments),
                tensors_on(device, *start.second_moments),
                {}});
  });
}

Learner::~Learner() = default;

Losses Learner::step(std::span<const TrainingBatch> parts, double learning_rate, ThreadPool& pool) {
  const std::vector<Tensor>& parameters = tensors_->parameters;
  const Device device = config_.device;
  const double share = 1 / static_cast<double>(parts.size());
  std::vector<std::vector<Tensor>> gradients(parts.size());
  std::vector<Losses> part_losses(parts.size());
  tensors_->features.resize(parts.size(), NumberLists(0, 0));
  const auto differentiate = [&](int part) {
    // Leaves of its own over the same weights: threads that share a leaf race on its graph node.
    std::vector<Tensor> leaves = parameters;
    for (Tensor& leaf : leaves) leaf = leaf.detach().requires_grad_();
    const TrainingBatch& batch = parts[part];
    const auto add_slice = [&](std::span<const uint32_t> rows, const NetOutput& output) {
      const Loss policy = policy_loss(output.logits, batch, rows, device);
      const Loss value = value_loss(output.heads.at(kValueHead), batch, rows, device);
      const double of_part =
          static_cast<double>(rows.size()) / static_cast<double>(batch.positions.size);
      std::vector<Tensor> terms = torch::autograd::grad(
          {(policy.mean + config_.value_weight * value.mean) * (share * of_part)}, leaves);
      if (gradients[part].empty()) {
        gradients[part] = std::move(terms);
      } else {
        torch_internals::add_each(gradients[part], terms);
      }
      part_losses[part].policy += of_part * policy.divergence();
      part_losses[part].value += of_part * value.divergence();
    };
    for_each_output(tensors_->forward, leaves, batch.positions, device, tensors_->features[part],
                    add_slice);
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
  Evaluations out(batch);
  const auto copy_out = [&](std::span<const uint32_t> rows, const NetOutput& output) {
    const Tensor chances = torch::softmax(output.heads.at(kValueHead), 1).cpu();
    const Tensor logits = output.logits.cpu();
    for (size_t i = 0; i < rows.size(); ++i) {
      const float* outcome = chances.const_data_ptr<float>() + (3 * i);
      out.values[rows[i]] = {outcome[0] - outcome[2], outcome[1]};
      std::copy_n(logits.const_data_ptr<float>() + (i * logits.size(1)),
                  batch.actions.counts[rows[i]], out.logits(rows[i]));
    }
  };
  NumberLists features(0, 0);
  for_each_output(tensors_->forward, tensors_->parameters, batch, config_.device, features,
                  copy_out);
  return out;
}

}  // namespace stonezero
