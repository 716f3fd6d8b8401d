#include "nn/mlp/spec.h"

#include <numeric>
#include <utility>

#include "core/error.h"

namespace stonezero {
namespace {

constexpr int kMaxLayers = 8;
constexpr int kMaxWidth = 4096;
constexpr int kWidthStep = 8;  // one AVX2 register

void add_patterns(std::string_view text, MlpSpec& spec) {
  for (size_t kind = 0; kind < kPatternNames.size(); ++kind) {
    const std::string_view name = kPatternNames[kind];
    if (!text.starts_with(name)) continue;
    const int first = spec.widths[0];
    const int64_t width =
        text == name ? first : parse_integer(text.substr(name.size())).value_or(0);
    if (width < 1 || width > first || width % kWidthStep != 0) {
      throw InputError("the width of {} is a multiple of {}, up to the first layer's", name,
                       kWidthStep);
    }
    if (std::exchange(spec.pattern_widths[kind], static_cast<int>(width)) == 0) return;
    throw InputError("it has {} twice", name);
  }
  throw InputError("what follows a + is {}, and then a width if any", join(kPatternNames, " or "));
}

}  // namespace

std::shared_ptr<const NetSpec> MlpSpec::parse(std::string_view sizes) {
  auto spec = std::make_shared<MlpSpec>();
  const auto terms = split(sizes, '+');
  for (const auto part : split(terms[0], '-')) {
    const auto [width, layers] = parse_product(part, 1);
    if (width < 1 || width > kMaxWidth || width % kWidthStep != 0) {
      throw InputError("a width is a multiple of {}, up to {}", kWidthStep, kMaxWidth);
    }
    if (layers < 1 || layers > kMaxLayers - std::ssize(spec->widths)) {
      throw InputError("a net has 1 to {} layers", kMaxLayers);
    }
    spec->widths.insert(spec->widths.end(), layers, static_cast<int>(width));
  }
  for (const auto term : std::span(terms).subspan(1)) add_patterns(term, *spec);
  return spec;
}

std::string MlpSpec::layer_name(size_t layer) { return formatted("hidden.{}", layer); }

std::string MlpSpec::sizes_text() const {
  std::string text = join(widths, "-");
  for (size_t kind = 0; kind < kPatternNames.size(); ++kind) {
    const int width = pattern_widths[kind];
    if (width == 0) continue;
    text += formatted("+{}{}", kPatternNames[kind], width < widths[0] ? std::to_string(width) : "");
  }
  return text;
}

std::vector<Patterns> MlpSpec::patterns(const GameInfo& info) const {
  std::vector<Patterns> list;
  for (size_t kind = 0; kind < kPatternNames.size(); ++kind) {
    if (pattern_widths[kind] > 0) list.emplace_back(static_cast<PatternKind>(kind), info);
  }
  return list;
}

SquareLists MlpSpec::square_lists(const GameInfo& info) const {
  SquareLists sites;
  for (const Patterns& each : patterns(info)) sites[each.name()] = each.sites();
  return sites;
}

std::vector<LayerSpec> MlpSpec::trunk_layers(const GameInfo& info) const {
  std::vector<LayerSpec> layers;
  int inputs = info.features;
  for (const int width : widths) {
    const float range = layers.empty() ? kSparseRange : he_range(inputs);
    layers.push_back({layer_name(layers.size()), {inputs, width}, {width}, range});
    inputs = width;
  }
  // They start at zero, so a pattern that training never saw adds nothing. They learn slowly, since
  // a rare row's gradient is mostly the luck of a few samples.
  for (const Patterns& each : patterns(info)) {
    layers.push_back({.name = std::string(each.name()),
                      .weight = {each.rows(), pattern_widths[static_cast<int>(each.kind())]},
                      .bias = {},
                      .initial_range = 0,
                      .sparse = true,
                      .rate_share = 0.4});
  }
  return layers;
}

size_t MlpSpec::activations(const GameInfo& /*info*/) const {
  return std::accumulate(widths.begin(), widths.end(), size_t{0});
}

}  // namespace stonezero
