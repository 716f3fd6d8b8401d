// The MLP's forward pass, with every layer dense.
#include <algorithm>

#include "nn/mlp/spec.h"
#include "nn/torch/trunk.h"

namespace stonezero {
namespace {

class MlpTrunk final : public Trunk {
 public:
  MlpTrunk(const NetShape& shape, std::span<const TensorSpec> specs)
      : info_(shape.info), first_(specs, MlpSpec::layer_name(0)), policy_(specs, kPolicyHead) {
    for (size_t layer = 1; layer < shape.spec_as<MlpSpec>().widths.size(); ++layer) {
      later_.emplace_back(specs, MlpSpec::layer_name(layer));
    }
  }

  TrunkOutput run(const Weights& weights, const Lists& on, const Lists& legal) const override {
    const Tensor& table = weights[first_.weight];
    Tensor hidden = first_.dense(weights, multi_hot(on, info_.features, table.options())).relu_();
    for (const TorchLayer& layer : later_) hidden = layer.dense(weights, hidden).relu_();
    return {pick(legal, policy_.head(weights, hidden)), hidden};
  }

  int64_t dense_columns() const override { return std::max(info_.features, info_.actions); }

 private:
  GameInfo info_;
  TorchLayer first_;
  std::vector<TorchLayer> later_;
  TorchLayer policy_;
};

}  // namespace

std::unique_ptr<Trunk> make_mlp_trunk(const NetShape& shape, NetForm form, Device /*device*/) {
  return std::make_unique<MlpTrunk>(shape, shape.tensors(form));
}

}  // namespace stonezero
