#include "nn/net.h"

#include <algorithm>
#include <cmath>

#include "core/random.h"

namespace stonezero {
namespace {

// Scales each output channel's weights to the length given for it, and returns their old lengths.
std::vector<float> set_lengths(Buffer<float>& weights, std::span<const float> lengths) {
  const size_t channels = lengths.size();
  std::vector<double> squares(channels, kNormEpsilon);
  for (size_t i = 0; i < weights.size(); ++i)
    squares[i % channels] += double{weights[i]} * weights[i];
  std::vector<float> old(channels);
  for (size_t i = 0; i < channels; ++i) old[i] = static_cast<float>(std::sqrt(squares[i]));
  for (size_t i = 0; i < weights.size(); ++i)
    weights[i] *= lengths[i % channels] / old[i % channels];
  return old;
}

}  // namespace

Net::Net(NetShape net_shape, NetForm net_form)
    : shape(std::move(net_shape)), form(net_form), specs_(shape.tensors(form)) {
  for (const TensorSpec& spec : specs_) tensors.emplace_back(spec.size());
}

Net Net::random(const NetShape& shape, uint64_t seed) {
  Net net(shape);
  Random random(seed);
  for (const LayerSpec& layer : shape.layers(net.form)) {
    for (float& weight : net.tensor(layer.name, "weight")) {
      weight = layer.initial_range * ((2 * random.uniform()) - 1);
    }
  }
  return net;
}

Net Net::in_form(NetForm wanted) const {
  Net copy(shape, wanted);
  for (size_t i = 0; i < tensors.size(); ++i) {
    const auto same = std::ranges::find(copy.specs_, specs_[i]);
    if (same == copy.specs_.end()) continue;
    std::ranges::copy(tensors[i], copy.tensors[same - copy.specs_.begin()].begin());
  }
  for (const LayerSpec& layer : shape.layers(wanted)) {
    if (wanted == form || !layer.normalized) continue;
    Buffer<float>& weights = copy.tensor(layer.name, "weight");
    if (wanted == NetForm::kExported) {
      set_lengths(weights, tensor(layer.name, "scale"));
    } else {
      Buffer<float>& scales = copy.tensor(layer.name, "scale");
      std::ranges::copy(set_lengths(weights, std::vector<float>(scales.size(), 1)), scales.begin());
    }
  }
  return copy;
}

Net Net::with_chances_head() const {
  Net copy(shape.with_chances_head(true), form);
  for (const char* part : {"weight", "bias"}) {
    copy.tensor(kChancesHead, part) = tensor(kValueHead, part).clone();
  }
  for (size_t i = 0; i < tensors.size(); ++i) copy.tensors[i] = tensors[i].clone();  // it is last
  return copy;
}

bool Net::finite() const {
  return std::ranges::all_of(tensors, [](const Buffer<float>& tensor) {
    return std::ranges::all_of(tensor, [](float weight) { return std::isfinite(weight); });
  });
}

}  // namespace stonezero
