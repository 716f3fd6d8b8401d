#include "nn/mlp/spec.h"

#include <numeric>

#include "core/error.h"

namespace stonezero {
namespace {

constexpr int kMaxLayers = 8;
constexpr int kMaxWidth = 4096;
constexpr int kWidthStep = 8;  // one AVX2 register

}  // namespace

std::shared_ptr<const NetSpec> MlpSpec::parse(std::string_view sizes) {
  auto spec = std::make_shared<MlpSpec>();
  for (const auto part : split(sizes, '-')) {
    const auto [width, layers] = parse_product(part, 1);
    if (width < 1 || width > kMaxWidth || width % kWidthStep != 0) {
      throw InputError("a width is a multiple of {}, up to {}", kWidthStep, kMaxWidth);
    }
    if (layers < 1 || layers > kMaxLayers - std::ssize(spec->widths)) {
      throw InputError("a net has 1 to {} layers", kMaxLayers);
    }
    spec->widths.insert(spec->widths.end(), layers, static_cast<int>(width));
  }
  return spec;
}

std::string MlpSpec::layer_name(size_t layer) { return formatted("hidden.{}", layer); }

std::string MlpSpec::sizes_text() const { return join(widths, "-"); }

std::vector<LayerSpec> MlpSpec::trunk_layers(const GameInfo& info) const {
  std::vector<LayerSpec> layers;
  int inputs = info.features;
  for (const int width : widths) {
    const float range = layers.empty() ? kSparseRange : he_range(inputs);
    layers.push_back({layer_name(layers.size()), {inputs, width}, {width}, range});
    inputs = width;
  }
  return layers;
}

size_t MlpSpec::activations(const GameInfo& /*info*/) const {
  return std::accumulate(widths.begin(), widths.end(), size_t{0});
}

}  // namespace stonezero
