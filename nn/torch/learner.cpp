#include "nn/torch/learner.h"

#include <c10/core/StreamGuard.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/error.h"
#include "nn/torch/list_packer.h"
#include "nn/torch/torch_family.h"

namespace stonezero {
namespace {

constexpr double kBeta1 = 0.9;
constexpr double kBeta2 = 0.99;
constexpr double kEpsilon = 1e-8;

std::vector<Tensor> tensors_on(Device device, const Net& net) {
  std::vector<Tensor> tensors = tensors_of(net);
  for (Tensor& tensor : tensors) tensor = tensor.to(torch_device(device));
  return tensors;
}

Net net_of(const NetShape& shape, NetForm form, const std::vector<Tensor>& tensors) {
  Net net(shape, form);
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

// One of `shares` runs of a tensor's elements, on the host. Each but the last is whole cache lines,
// so that threads share none, and an element meets the same arithmetic however they are cut.
std::span<float> share_of(const Tensor& tensor, int share, int shares) {
  constexpr int64_t kLeast = 1024;
  const int64_t size = tensor.numel();
  const int64_t length = (size + (shares * kLeast) - 1) / (shares * kLeast) * kLeast;
  const int64_t first = std::min(size, share * length);
  return {tensor.data_ptr<float>() + first, static_cast<size_t>(std::min(length, size - first))};
}

struct Update {
  Gradients::Terms terms;
  Tensor steps;
  Tensor skip;
  torch_internals::AdamW rule;

  torch_internals::AdamW rule_at(double rate_share) const {
    torch_internals::AdamW scaled = rule;
    scaled.learning_rate *= rate_share;
    return scaled;
  }
};

// Dense parameters, which one kernel updates for each share of the learning rate.
class DenseUpdates {
 public:
  // A parameter, its gradient and its two moments.
  void add(double rate_share, const std::array<Tensor, 4>& tensors) {
    auto& lists = groups_[rate_share];
    for (size_t i = 0; i < tensors.size(); ++i) lists[i].push_back(tensors[i]);
  }

  void apply(const Update& update) const {
    for (const auto& [rate_share, lists] : groups_) {
      torch_internals::fused_adamw(lists[0], lists[1], lists[2], lists[3], update.steps,
                                   update.skip, update.rule_at(rate_share));
    }
  }

 private:
  std::map<double, std::array<std::vector<Tensor>, 4>> groups_;
};

Tensor view_of(std::span<float> elements) {
  return torch::from_blob(elements.data(), {std::ssize(elements)});
}

}  // namespace

// On the device, in floats.
struct Learner::Tensors {
  Tensors(const LearnerState& start, const LearnerConfig& config)
      : stream(new_stream(config.device, /*urgent=*/true)),
        forward(start.weights->shape, NetForm::kTraining, config.device),
        specs(start.weights->specs()),
        parameters(tensors_on(config.device, *start.weights)),
        first_moments(tensors_on(config.device, *start.first_moments)),
        second_moments(tensors_on(config.device, *start.second_moments)),
        gradients(config.device.own_kernels()
                      ? torch_family(forward.shape()).gradients(forward, parameters, config)
                      : autograd_gradients(forward, parameters, config)) {}

  template <class Work>
  auto on_stream(const Work& work) const {
    return with_torch([&] {
      const c10::StreamGuard guard(stream);
      return work();
    });
  }

  // One thread's share of summing the gradients' terms, and of the update.
  void update_share(const Update& update, int share, int shares) const {
    DenseUpdates dense;
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (sparse(i)) {
        if (update.skip.item<float>() != 0) continue;
        gradients->update_rows(i, RowOptimizer(table(i), update.rule_at(specs[i].rate_share)),
                               share, shares);
        continue;
      }
      const std::span<float> sum = share_of(update.terms[i][0], share, shares);
      if (sum.empty()) continue;
      for (const Tensor& term : std::span(update.terms[i]).subspan(1)) {
        std::ranges::transform(sum, share_of(term, share, shares), sum.begin(), std::plus());
      }
      const auto view = [&](const Tensor& whole) {
        return view_of(share_of(whole, share, shares));
      };
      dense.add(specs[i].rate_share, {view(parameters[i]), view_of(sum), view(first_moments[i]),
                                      view(second_moments[i])});
    }
    dense.apply(update);
  }

  void update_all(const Update& update) const {
    DenseUpdates dense;
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (sparse(i)) {
        update_rows(table(i), update.terms[i][0], update.skip, update.rule_at(specs[i].rate_share));
        continue;
      }
      dense.add(specs[i].rate_share,
                {parameters[i], update.terms[i][0], first_moments[i], second_moments[i]});
    }
    dense.apply(update);
  }

  bool sparse(size_t i) const { return first_moments[i].dim() < parameters[i].dim(); }
  RowTable table(size_t i) const { return {parameters[i], first_moments[i], second_moments[i]}; }

  c10::Stream stream;
  Forward forward;
  std::vector<TensorSpec> specs;
  std::vector<Tensor> parameters;
  std::vector<Tensor> first_moments;
  std::vector<Tensor> second_moments;
  std::unique_ptr<Gradients> gradients;
};

Learner::Learner(const LearnerState& start, const LearnerConfig& config)
    : config_(config), steps_(start.steps) {
  at::set_num_threads(1);  // operators this small run best side by side, not split
  tensors_ = with_torch([&] { return std::make_unique<Tensors>(start, config); });
}

Learner::~Learner() = default;

void Learner::stage(std::span<const TrainingBatch> parts, ThreadPool& pool) {
  staged_ = parts;
  with_torch([&] { tensors_->gradients->stage(parts, pool); });
}

void Learner::begin_step(double learning_rate, ThreadPool& pool) {
  const Tensors& own = *tensors_;
  own.on_stream([&] {
    const Update update = {
        own.gradients->compute(staged_, pool),
        torch::full({}, static_cast<float>(++steps_), own.parameters[0].options()),
        own.gradients->diverged(),
        {learning_rate, kBeta1, kBeta2, config_.weight_decay, kEpsilon}};
    if (config_.device.own_kernels()) {
      const int shares = pool.threads();
      pool.run(shares, [&](int i) { with_torch([&] { own.update_share(update, i, shares); }); });
    } else {
      own.update_all(update);
    }
  });
}

Losses Learner::end_step() {
  const Losses losses = tensors_->on_stream([&] { return tensors_->gradients->losses(); });
  if (!losses.finite()) {
    throw RunError("training diverged: the loss is not finite; try a lower learner.learning_rate");
  }
  return losses;
}

Net Learner::net() const {
  return net_of(tensors_->forward.shape(), NetForm::kTraining, tensors_->parameters)
      .in_form(NetForm::kExported);
}

LearnerState Learner::state() const {
  const auto copy = [&](NetForm form, const std::vector<Tensor>& tensors) {
    return std::make_shared<Net>(net_of(tensors_->forward.shape(), form, tensors));
  };
  return {copy(NetForm::kTraining, tensors_->parameters),
          copy(NetForm::kMoments, tensors_->first_moments),
          copy(NetForm::kMoments, tensors_->second_moments), steps_};
}

Evaluations Learner::evaluate(const PositionBatch& batch) const {
  const at::NoGradGuard no_grad;
  const Forward& forward = tensors_->forward;
  const Device device = config_.device;
  const std::vector<uint32_t> rows = batch.all_rows();
  NumberLists features(forward.shape().info.max_features, rows.size());
  batch.list_features(rows, features);
  const auto sent = [&](const NumberLists& lists) {
    const auto list_of = [&](uint32_t row) { return lists[row]; };
    return ListPacker(device).pack(rows, list_of, std::ssize(rows)).to(device);
  };
  const NetOutput output =
      forward.run(forward.prepare(tensors_->parameters), sent(features), sent(batch.actions));
  const Tensor chances = torch::softmax(output.heads.at(kValueHead), 1).cpu();
  const Tensor logits = output.logits.cpu();
  Evaluations out(batch);
  for (const size_t row : rows) {
    const float* outcome = chances.const_data_ptr<float>() + (3 * row);
    out.values[row] = {outcome[0] - outcome[2], outcome[1]};
    std::copy_n(logits.const_data_ptr<float>() + (row * logits.size(1)), batch.actions.counts[row],
                out.logits(row));
  }
  return out;
}

}  // namespace stonezero
