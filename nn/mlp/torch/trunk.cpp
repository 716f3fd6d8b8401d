// The MLP's forward pass, with every layer dense.
#include <algorithm>

#include "nn/mlp/spec.h"
#include "nn/mlp/torch/gradients.h"
#include "nn/torch/torch_family.h"

namespace stonezero {
namespace {

// Finds the patterns that are on from the features, by tensor operations.
class PatternLayer {
 public:
  PatternLayer(const Patterns& patterns, const GameInfo& info, std::span<const TensorSpec> specs,
               Device device)
      : pairs_(patterns.kind() == PatternKind::kPairs),
        planes_(info.stone_planes),
        squares_(int64_t{info.ranks} * info.files),
        rows_(patterns.rows()),
        weight_(find_tensor(specs, patterns.name(), "weight")) {
    const auto& sites = patterns.sites();
    const int64_t length = pairs_ ? 2 : std::ssize(sites[0]);
    members_ = torch::empty({length, std::ssize(sites)}, torch::kInt64);
    between_ = torch::zeros({pairs_ ? squares_ : 0, std::ssize(sites)});
    auto members = members_.accessor<int64_t, 2>();
    auto between = between_.accessor<float, 2>();
    for (int64_t site = 0; site < std::ssize(sites); ++site) {
      const std::vector<uint16_t>& squares = sites[site];
      for (int64_t i = 0; i < length; ++i) members[i][site] = squares[i];
      members[length - 1][site] = squares.back();
      for (size_t i = 1; pairs_ && i + 1 < squares.size(); ++i) between[squares[i]][site] = 1;
    }
    const torch::Device place = torch_device(device);
    members_ = members_.to(place);
    between_ = between_.to(place);
    first_rows_ = (torch::arange(std::ssize(sites)) * patterns.site_rows()).to(place);
    codes_ = torch::arange(1, planes_ + 1).unsqueeze(1).to(place);
  }

  // Adds the patterns' rows to the first units of `sums`.
  void add(const Weights& weights, const Tensor& features, const Tensor& sums) const {
    const Tensor stones = features.narrow(1, 0, planes_ * squares_).unflatten(1, {planes_, -1});
    const Tensor board = (stones.to(torch::kInt64) * codes_).sum(1);
    const auto at = [&](int64_t member) { return board.index_select(1, members_[member]); };
    Tensor row;
    Tensor off;
    if (pairs_) {
      row = ((at(0) - 1) * planes_) + at(1) - 1;
      off = (at(0) == 0) | (at(1) == 0) | (board.to(torch::kFloat).mm(between_) > 0);
    } else {
      row = at(members_.size(0) - 1);
      for (int64_t i = members_.size(0) - 1; i-- > 0;) row = (row * (planes_ + 1)) + at(i);
      off = row == 0;
      row = row - 1;
    }
    const Tensor& table = weights[weight_];
    const Tensor on =
        multi_hot((row + first_rows_).masked_fill_(off, rows_), rows_, table.options());
    sums.narrow(1, 0, table.size(1)).add_(on.mm(table));
  }

  int64_t rows() const { return rows_; }

 private:
  bool pairs_;
  int64_t planes_;
  int64_t squares_;
  int64_t rows_;
  size_t weight_;
  Tensor members_;     // (squares that are read, sites)
  Tensor between_;     // (squares, sites): 1 for those between a pair
  Tensor first_rows_;  // (sites)
  Tensor codes_;       // (planes, 1)
};

class MlpTrunk final : public Trunk {
 public:
  MlpTrunk(const NetShape& shape, std::span<const TensorSpec> specs, Device device)
      : info_(shape.info), first_(specs, MlpSpec::layer_name(0)), policy_(specs, kPolicyHead) {
    for (size_t layer = 1; layer < shape.spec_as<MlpSpec>().widths.size(); ++layer) {
      later_.emplace_back(specs, MlpSpec::layer_name(layer));
    }
    for (const Patterns& each : shape.spec_as<MlpSpec>().patterns(info_)) {
      patterns_.emplace_back(each, info_, specs, device);
    }
  }

  TrunkOutput run(const Weights& weights, const Lists& on, const Lists& legal) const override {
    const Tensor& table = weights[first_.weight];
    const Tensor features = multi_hot(on, info_.features, table.options());
    Tensor hidden = first_.dense(weights, features);
    for (const PatternLayer& layer : patterns_) layer.add(weights, features, hidden);
    hidden.relu_();
    for (const TorchLayer& layer : later_) hidden = layer.dense(weights, hidden).relu_();
    return {pick(legal, policy_.head(weights, hidden)), hidden};
  }

  int64_t dense_columns() const override {
    int64_t most = std::max(info_.features, info_.actions);
    for (const PatternLayer& layer : patterns_) most = std::max(most, layer.rows());
    return most;
  }

 private:
  GameInfo info_;
  TorchLayer first_;
  std::vector<PatternLayer> patterns_;
  std::vector<TorchLayer> later_;
  TorchLayer policy_;
};

}  // namespace

namespace mlp {
extern const TorchFamily kTorchFamily;
constexpr TorchFamily kTorchFamily = {make_trunk<MlpTrunk>, mlp_gradients};
}  // namespace mlp

}  // namespace stonezero
