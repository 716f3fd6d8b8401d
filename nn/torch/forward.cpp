#include "nn/torch/forward.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "nn/torch/torch_family.h"

namespace stonezero {

#define STONEZERO_FAMILY(name)           \
  namespace name {                       \
  extern const TorchFamily kTorchFamily; \
  }
#include "family_list.inc"
#undef STONEZERO_FAMILY

const TorchFamily& torch_family(const NetShape& shape) {
#define STONEZERO_FAMILY(name) &name::kTorchFamily,
  static constexpr std::array kFamilies = {
#include "family_list.inc"
  };
  return *kFamilies[std::ranges::find(net_families(), shape.family) - net_families().begin()];
}

Forward::Forward(NetShape shape, NetForm form, Device device)
    : shape_(std::move(shape)),
      device_(device),
      trunk_(torch_family(shape_).trunk(shape_, form, device)) {
  const std::vector<TensorSpec> specs = shape_.tensors(form);
  const bool training = form == NetForm::kTraining;
  for (const LayerSpec& layer : shape_.layers(form)) {
    if (!layer.normalized || !training) continue;
    normalized_.push_back(
        {find_tensor(specs, layer.name, "weight"), find_tensor(specs, layer.name, "scale")});
  }
  for (const Head& head : shape_.heads) {
    if (head.name == kPolicyHead || (!head.exported && !training)) continue;
    heads_.emplace(head.name, TorchLayer(specs, head.name));
  }
}

Weights Forward::prepare(Weights weights) const {
  for (const Normalized& layer : normalized_) {
    Tensor& weight = weights[layer.weight];
    std::vector<int64_t> input_axes(weight.dim() - 1);
    std::iota(input_axes.begin(), input_axes.end(), 0);
    const Tensor squares = weight.square().sum(input_axes) + kNormEpsilon;
    weight = weight * (std::exchange(weights[layer.scale], {}) * squares.rsqrt());
  }
  trunk_->arrange(weights);
  for (Tensor& tensor : weights) {
    if (!tensor.defined()) continue;  // a scale
    tensor = tensor.to(torch_device(device_), device_.bfloat ? torch::kBFloat16 : torch::kFloat);
  }
  return weights;
}

NetOutput Forward::run(const Weights& prepared, const Lists& features, const Lists& legal) const {
  const TrunkOutput trunk = trunk_->run(prepared, features, legal);
  NetOutput output = {trunk.logits, {}, trunk.owners};
  for (const auto& [name, layer] : heads_) {
    const Tensor read = name == kChancesHead ? trunk.summary.detach() : trunk.summary;
    output.heads[name] = layer.head(prepared, read).to(torch::kFloat);
  }
  return output;
}

size_t Forward::most_rows() const {
  constexpr size_t kMostDenseElements = size_t{1} << 25;  // 128 MB of floats
  return std::bit_floor(std::max<size_t>(1, kMostDenseElements / trunk_->dense_columns()));
}

}  // namespace stonezero
