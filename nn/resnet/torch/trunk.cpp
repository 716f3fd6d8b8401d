// The residual net's forward pass. Boards are (batch, channels, ranks, files), with the channels
// last in memory.
#include <algorithm>

#include "nn/resnet/spec.h"
#include "nn/torch/torch_family.h"

namespace stonezero {
namespace {

// Up to so many pairs of a square and a kind, one product for them all is the fastest way.
constexpr int64_t kFewSites = 2048;
// cuDNN takes three to five times as long over a stem whose planes are no multiple of this.
constexpr int64_t kPlaneStep = 8;

// ReLU of the convolution plus a bias, or plus other boards. Where no gradient is wanted, cuDNN
// does that in one pass over the boards, for little more than the convolution's own time.
bool fuses(const Tensor& boards) {
  return boards.is_cuda() && at::Context::hasCuDNN() && !at::GradMode::is_enabled();
}

Tensor convolve_with_bias(const Tensor& boards, const Tensor& kernel, const Tensor& bias) {
  if (fuses(boards))
    return at::cudnn_convolution_relu(boards, kernel, bias, {1, 1}, {1, 1}, {1, 1}, 1);
  return torch::conv2d(boards, kernel, bias, /*stride=*/1, /*padding=*/1).relu_();
}

Tensor convolve_onto(const Tensor& boards, const Tensor& kernel, const Tensor& base) {
  if (fuses(boards)) {
    return at::cudnn_convolution_add_relu(boards, kernel, base, 1, std::nullopt, {1, 1}, {1, 1},
                                          {1, 1}, 1);
  }
  return torch::conv2d(boards, kernel, std::nullopt, /*stride=*/1, /*padding=*/1)
      .add_(base)
      .relu_();
}

Tensor on_every_square(const Tensor& vectors) { return vectors.unsqueeze(2).unsqueeze(3); }

class ResNetTrunk final : public Trunk {
 public:
  ResNetTrunk(const NetShape& shape, std::span<const TensorSpec> specs, Device device)
      : info_(shape.info),
        squares_(shape.squares()),
        kinds_(shape.spec->policy_rows(info_)),
        channels_(shape.spec->head_inputs()),
        own_kernels_(device.own_kernels()),
        spare_planes_(
            own_kernels_ ? 0 : (kPlaneStep - (info_.feature_planes % kPlaneStep)) % kPlaneStep),
        stem_(specs, ResNetSpec::kStem),
        context_(specs, ResNetSpec::kContext),
        summary_(specs, ResNetSpec::kSummary),
        policy_(specs, kPolicyHead) {
    for (const auto& names : shape.spec_as<ResNetSpec>().block_names()) {
      blocks_.push_back({{specs, names.first}, {specs, names.second}, {specs, names.pool}});
    }
    std::vector<int64_t> sites;
    for (const ActionSite site : info_.action_sites) {
      sites.push_back((site.square * kinds_) + site.kind);
    }
    sites_ = torch::tensor(sites).to(torch_device(device));
  }

  void arrange(Weights& weights) const override {
    const auto for_conv2d = [&](const TorchLayer& layer) {
      Tensor& kernel = weights[layer.weight];
      kernel = kernel.permute({3, 2, 0, 1}).contiguous(at::MemoryFormat::ChannelsLast);
    };
    weights[stem_.weight] = at::constant_pad_nd(weights[stem_.weight], {0, 0, 0, spare_planes_});
    for_conv2d(stem_);
    for (const Block& block : blocks_) {
      for_conv2d(block.first);
      for_conv2d(block.second);
    }
  }

  TrunkOutput run(const Weights& weights, const Lists& on, const Lists& legal) const override {
    const Tensor features = multi_hot(on, info_.features, weights[stem_.weight].options());
    Tensor planes = features.narrow(1, 0, info_.feature_planes * squares_)
                        .unflatten(1, {info_.feature_planes, info_.ranks, info_.files})
                        .permute({0, 2, 3, 1});
    planes = at::constant_pad_nd(planes, {0, spare_planes_}).contiguous().permute({0, 3, 1, 2});
    const Tensor context = context_.dense(weights, features).unsqueeze(1).unsqueeze(1);
    Tensor x = convolve_onto(planes, weights[stem_.weight],
                             (weights[stem_.bias] + context).permute({0, 3, 1, 2}));
    for (const auto& [first, second, pool] : blocks_) {
      const Tensor y = convolve_with_bias(x, weights[first.weight], weights[first.bias]);
      const Tensor shift = pool.dense(weights, pooled(y)) + weights[second.bias];
      x = convolve_onto(y, weights[second.weight], x + on_every_square(shift));
    }
    const bool all = squares_ * kinds_ <= policy_columns(legal.indices.size(1));
    const Tensor logits =
        all ? logits_of_all_sites(weights, x, legal) : logits_of_legal_sites(weights, x, legal);
    return {logits, summary_.dense(weights, pooled(x)).relu_()};
  }

  int64_t dense_columns() const override {
    return std::max<int64_t>(info_.features,
                             std::min(squares_ * kinds_, policy_columns(info_.max_legal)));
  }

 private:
  struct Block {
    TorchLayer first;
    TorchLayer second;
    TorchLayer pool;
  };

  // The pooling operators are the faster on a CPU; on a GPU, the maximum's would copy the boards.
  Tensor pooled(const Tensor& boards) const {
    if (!own_kernels_) return torch::cat({boards.mean({2, 3}), boards.amax({2, 3})}, 1);
    const Tensor tops = std::get<0>(at::adaptive_max_pool2d(boards, {1, 1}));
    return torch::cat({at::adaptive_avg_pool2d(boards, {1, 1}).flatten(1), tops.flatten(1)}, 1);
  }

  // The most numbers that the policy head makes for a position: two vectors for each legal action.
  int64_t policy_columns(int64_t legal) const { return std::max(kFewSites, 2 * legal * channels_); }

  Tensor logits_of_all_sites(const Weights& weights, const Tensor& x, const Lists& legal) const {
    const Tensor logits = torch::linear(x.permute({0, 2, 3, 1}), weights[policy_.weight])
                              .flatten(1)
                              .index_select(1, sites_);
    return pick(legal, logits + weights[policy_.bias]);
  }

  // For a game with many kinds of action, few of which are legal at once.
  Tensor logits_of_legal_sites(const Weights& weights, const Tensor& x, const Lists& legal) const {
    const Tensor unused = legal.unused();
    const Tensor actions = legal.numbers(unused, 0);
    const Tensor sites = sites_.index_select(0, actions.flatten());
    const Tensor squares = sites.floor_divide(kinds_).view_as(actions).unsqueeze(2);
    const Tensor vectors =  // (batch, legal, channels)
        x.permute({0, 2, 3, 1}).flatten(1, 2).gather(1, squares.expand({-1, -1, channels_}));
    const Tensor rows = weights[policy_.weight].index_select(0, sites.remainder(kinds_));
    const Tensor bias = weights[policy_.bias].index_select(0, actions.flatten());
    return ((vectors * rows.view_as(vectors)).sum(2) + bias.view_as(actions))
        .to(torch::kFloat)
        .masked_fill(unused, kUnusedLogit);
  }

  GameInfo info_;
  int64_t squares_;
  int64_t kinds_;
  int64_t channels_;
  bool own_kernels_;
  int64_t spare_planes_;  // of zeros
  TorchLayer stem_;
  TorchLayer context_;
  std::vector<Block> blocks_;
  TorchLayer summary_;
  TorchLayer policy_;
  Tensor sites_;  // each action's place in (squares, kinds)
};

}  // namespace

namespace resnet {
extern const TorchFamily kTorchFamily;
constexpr TorchFamily kTorchFamily = {make_trunk<ResNetTrunk>, autograd_gradients};
}  // namespace resnet

}  // namespace stonezero
