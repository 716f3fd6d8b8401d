#include "nn/net_shape.h"

#include <numeric>

#include "core/bits.h"
#include "core/error.h"

namespace stonezero {
namespace {

// "AxB" or "A". What is not a number gives 0.
std::pair<int64_t, int64_t> parse_product(std::string_view text, int64_t absent) {
  const size_t times = text.find('x');
  const auto number = [](std::string_view digits) { return parse_integer(digits).value_or(0); };
  return {number(text.substr(0, times)),
          times == std::string_view::npos ? absent : number(text.substr(times + 1))};
}

void parse_mlp(std::string_view sizes, NetShape& shape) {
  for (const auto part : split(sizes, '-')) {
    const auto [width, layers] = parse_product(part, 1);
    if (width < 1 || width > NetShape::kMaxWidth || width % NetShape::kWidthStep != 0) {
      throw InputError("a width is a multiple of {}, up to {}", NetShape::kWidthStep,
                       NetShape::kMaxWidth);
    }
    if (layers < 1 || layers > NetShape::kMaxLayers - std::ssize(shape.widths)) {
      throw InputError("a net has 1 to {} layers", NetShape::kMaxLayers);
    }
    shape.widths.insert(shape.widths.end(), layers, static_cast<int>(width));
  }
}

void parse_resnet(std::string_view sizes, NetShape& shape) {
  const auto [blocks, channels] = parse_product(sizes, 0);
  if (blocks < 1 || blocks > NetShape::kMaxBlocks || channels < 1 ||
      channels > NetShape::kMaxChannels || channels % NetShape::kChannelStep != 0) {
    throw InputError(
        "write resnet:BLOCKSxCHANNELS, with 1 to {} blocks, and channels a multiple of {}, up to "
        "{}",
        NetShape::kMaxBlocks, NetShape::kChannelStep, NetShape::kMaxChannels);
  }
  shape.blocks = static_cast<int>(blocks);
  shape.channels = static_cast<int>(channels);
}

}  // namespace

NetShape NetShape::parse(std::string_view text, const GameInfo& info) {
  NetShape shape;
  shape.info = info;
  const std::string spelling = lower(trim(text));
  const std::string_view sizes = std::string_view(spelling).substr(spelling.find(':') + 1);
  try {
    if (spelling.starts_with("mlp:")) {
      parse_mlp(sizes, shape);
    } else if (spelling.starts_with("resnet:")) {
      parse_resnet(sizes, shape);
    } else {
      throw InputError("write it as mlp:256-64, mlp:256x2 or resnet:4x32");
    }
  } catch (const InputError& error) {
    throw InputError("bad net {}: {}", quote(text), error.what());
  }
  return shape;
}

std::string NetShape::text() const {
  return residual() ? formatted("resnet:{}x{}", blocks, channels)
                    : formatted("mlp:{}", join(widths, "-"));
}

size_t NetShape::parameters() const {
  size_t total = 0;
  for (const TensorSpec& spec : tensor_specs(*this)) total += spec.size();
  return total;
}

size_t NetShape::activations() const {
  if (residual()) return (convs() + 1) * squares() * channels;
  return std::accumulate(widths.begin(), widths.end(), size_t{0});
}

size_t TensorSpec::size() const {
  size_t total = 1;
  for (const int64_t extent : shape) total *= extent;
  return total;
}

std::vector<TensorSpec> tensor_specs(const NetShape& shape, NetForm form) {
  const GameInfo& info = shape.info;
  std::vector<TensorSpec> specs;
  const auto add = [&](const std::string& layer, std::vector<int64_t> weights,
                       std::vector<int64_t> biases) {
    specs.push_back({layer + ".weight", std::move(weights)});
    specs.push_back({layer + ".bias", std::move(biases)});
  };
  if (!shape.residual()) {
    int inputs = info.features;
    for (const int width : shape.widths) {
      add(formatted("hidden.{}", specs.size() / 2), {inputs, width}, {width});
      inputs = width;
    }
    add("policy", {info.actions, inputs}, {info.actions});
    add("value", {3, inputs}, {3});
    return specs;
  }

  const int64_t channels = shape.channels;
  const auto conv_name = [](size_t conv) {
    return formatted("blocks.{}.conv{}", conv / 2, conv % 2);
  };
  add("stem", {3, 3, info.feature_planes, channels}, {info.ranks, info.files, channels});
  add("context", {info.features, channels}, {channels});
  for (size_t conv = 0; conv < shape.convs(); ++conv) {
    add(conv_name(conv), {3, 3, channels, channels}, {channels});
    if (conv % 2 == 1)
      add(formatted("blocks.{}.pool", conv / 2), {2 * channels, channels}, {channels});
  }
  add("summary", {2 * channels, channels}, {channels});
  add("policy", {std::ssize(info.action_kinds), channels}, {info.actions});
  add("value", {3, channels}, {3});
  for (size_t conv = 0; form == NetForm::kTraining && conv < shape.convs(); ++conv) {
    specs.push_back({conv_name(conv) + ".scale", {channels}});
  }
  return specs;
}

std::vector<ActionSite> action_sites(const GameInfo& info) {
  std::vector<ActionSite> sites;
  for (int kind = 0; kind < std::ssize(info.action_kinds); ++kind) {
    for (Bitboard squares = info.action_kinds[kind]; squares != 0;) {
      const int square = pop_lowest(squares);
      sites.push_back({kind, ((square / 8) * info.files) + (square % 8)});
    }
  }
  return sites;
}

}  // namespace stonezero
