#include "nn/net.h"

#include <algorithm>
#include <cmath>

#include "core/random.h"

namespace stonezero {
namespace {

// A new layer's weights are uniform from minus this to this.
float initial_range(const NetShape& shape, size_t layer) {
  constexpr float kSparseRange = 0.1F;  // some 20 rows are summed, whatever their number
  constexpr float kHeadRange = 0.01F;   // play starts out nearly uniform
  constexpr float kQuiet = 0.1F;        // a block starts out near the identity
  const auto keeping_size = [](int inputs) { return std::sqrt(6 / static_cast<float>(inputs)); };
  if (layer >= shape.policy_layer()) return kHeadRange;
  if (!shape.residual()) return layer == 0 ? kSparseRange : keeping_size(shape.widths[layer - 1]);

  if (layer == NetShape::kStemLayer) return keeping_size(9);  // a square has about one feature
  if (layer == NetShape::kContextLayer) return kQuiet * kSparseRange;
  if (layer == shape.summary_layer()) return keeping_size(2 * shape.channels);
  const bool first_in_block = (layer - NetShape::conv_layer(0)) % 3 == 0;
  return (first_in_block ? 1 : kQuiet) * keeping_size(9 * shape.channels);
}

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

Net::Net(NetShape net_shape, NetForm net_form) : shape(std::move(net_shape)), form(net_form) {
  for (const TensorSpec& spec : specs()) tensors.emplace_back(spec.size());
}

Net Net::random(const NetShape& shape, uint64_t seed) {
  Net net(shape);
  Random random(seed);
  for (size_t layer = 0; layer <= shape.value_layer(); ++layer) {
    const float range = initial_range(shape, layer);
    for (float& weight : net.tensors[2 * layer]) weight = range * ((2 * random.uniform()) - 1);
  }
  return net;
}

Net Net::in_form(NetForm wanted) const {
  Net copy(shape, wanted);
  for (size_t i = 0; i < std::min(tensors.size(), copy.tensors.size()); ++i) {
    std::ranges::copy(tensors[i], copy.tensors[i].begin());
  }
  for (size_t conv = 0; wanted != form && conv < shape.convs(); ++conv) {
    Buffer<float>& weights = copy.tensors[2 * NetShape::conv_layer(conv)];
    if (wanted == NetForm::kExported) {
      set_lengths(weights, tensors[shape.scale_tensor(conv)]);
    } else {
      std::ranges::copy(set_lengths(weights, std::vector<float>(shape.channels, 1)),
                        copy.tensors[shape.scale_tensor(conv)].begin());
    }
  }
  return copy;
}

bool Net::finite() const {
  return std::ranges::all_of(tensors, [](const Buffer<float>& tensor) {
    return std::ranges::all_of(tensor, [](float weight) { return std::isfinite(weight); });
  });
}

}  // namespace stonezero
