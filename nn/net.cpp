#include "nn/net.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/random.h"

namespace stonezero {

NetShape NetShape::parse(std::string_view text, const GameInfo& info) {
  constexpr std::string_view kPrefix = "mlp:";
  const auto refuse = [&](const auto&... reason) {
    return InputError("bad net ", quote(text), ": ", reason...);
  };
  const std::string spelling = lower(trim(text));
  if (!spelling.starts_with(kPrefix)) throw refuse("write it as mlp:256-64 or mlp:256x2");

  NetShape shape = {info.features, info.actions, {}};
  for (const auto part : split(std::string_view(spelling).substr(kPrefix.size()), '-')) {
    const size_t times = part.find('x');
    const int64_t width = parse_integer(part.substr(0, times)).value_or(0);
    const int64_t layers =
        times == std::string_view::npos ? 1 : parse_integer(part.substr(times + 1)).value_or(0);
    if (width < kWidthStep || width > kMaxWidth || width % kWidthStep != 0) {
      throw refuse("a width is a multiple of ", kWidthStep, ", up to ", kMaxWidth);
    }
    if (layers < 1 || layers > kMaxLayers - std::ssize(shape.widths)) {
      throw refuse("a net has 1 to ", kMaxLayers, " layers");
    }
    shape.widths.insert(shape.widths.end(), layers, static_cast<int>(width));
  }
  return shape;
}

std::string NetShape::text() const { return "mlp:" + join(widths, "-"); }

size_t NetShape::parameters() const {
  size_t total = 0;
  for (const TensorSpec& spec : tensor_specs(*this)) total += spec.size();
  return total;
}

size_t TensorSpec::size() const {
  size_t total = 1;
  for (const int64_t extent : shape) total *= extent;
  return total;
}

std::vector<TensorSpec> tensor_specs(const NetShape& shape) {
  std::vector<TensorSpec> specs;
  const auto add = [&](const std::string& layer, std::vector<int64_t> weights, int biases) {
    specs.push_back({layer + ".weight", std::move(weights)});
    specs.push_back({layer + ".bias", {biases}});
  };
  int inputs = shape.features;
  for (const int width : shape.widths) {
    add(concat("hidden.", specs.size() / 2), {inputs, width}, width);
    inputs = width;
  }
  add("policy", {shape.actions, inputs}, shape.actions);
  add("value", {3, inputs}, 3);
  return specs;
}

Net::Net(NetShape net_shape) : shape(std::move(net_shape)) {
  for (const TensorSpec& spec : tensor_specs(shape)) tensors.emplace_back(spec.size());
}

Net Net::random(const NetShape& shape, uint64_t seed) {
  constexpr float kFirstLayerRange = 0.1F;  // some 20 rows are summed, whatever their number
  constexpr float kHeadRange = 0.01F;       // play starts out nearly uniform
  Net net(shape);
  Random random(seed);
  for (size_t layer = 0; layer <= net.value_layer(); ++layer) {
    float range = layer == 0 ? kFirstLayerRange : kHeadRange;
    if (layer > 0 && layer < net.policy_layer()) {
      range = std::sqrt(6.0F / static_cast<float>(shape.widths[layer - 1]));
    }
    for (float& weight : net.tensors[2 * layer]) weight = range * ((2 * random.uniform()) - 1);
  }
  return net;
}

Net Net::clone() const {
  Net copy(shape);
  for (size_t i = 0; i < tensors.size(); ++i)
    std::ranges::copy(tensors[i], copy.tensors[i].begin());
  return copy;
}

bool Net::finite() const {
  return std::ranges::all_of(tensors, [](const Buffer<float>& tensor) {
    return std::ranges::all_of(tensor, [](float weight) { return std::isfinite(weight); });
  });
}

}  // namespace stonezero
