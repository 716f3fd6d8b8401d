// A net's description. Both forward passes, Eigen's and LibTorch's, are built from it.
// docs/formats.md gives the arithmetic.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "env/types.h"

namespace stonezero {

// Sparse features in; a logit for each action and three for win, draw and loss out. Between them
// is either an MLP or a residual convolutional net.
struct NetShape {
  static constexpr int kMaxLayers = 8;
  static constexpr int kMaxWidth = 4096;
  static constexpr int kWidthStep = 8;  // one AVX2 register
  static constexpr int kMaxBlocks = 40;
  static constexpr int kMaxChannels = 384;
  static constexpr int kChannelStep = 16;

  // "mlp:256-64" lists the widths, and "mlp:256x2" repeats one. "resnet:4x32" is blocks and
  // channels. Throws an InputError.
  static NetShape parse(std::string_view text, const GameInfo& info);
  std::string text() const;
  size_t parameters() const;
  size_t activations() const;  // the numbers that a position's forward pass computes

  bool residual() const { return blocks > 0; }
  int squares() const { return info.ranks * info.files; }

  // Layers are numbered as their tensors are listed. In both nets the two heads come last.
  size_t policy_layer() const { return residual() ? summary_layer() + 1 : widths.size(); }
  size_t value_layer() const { return policy_layer() + 1; }

  // The residual net's other layers. A block has two convolutions, then its pooling layer.
  static constexpr size_t kStemLayer = 0;
  static constexpr size_t kContextLayer = 1;
  static size_t conv_layer(size_t conv) { return 2 + (3 * (conv / 2)) + (conv % 2); }
  static size_t pool_layer(size_t block) { return 4 + (3 * block); }
  size_t convs() const { return size_t{2} * blocks; }
  size_t summary_layer() const { return conv_layer(convs()); }
  size_t scale_tensor(size_t conv) const { return (2 * (value_layer() + 1)) + conv; }

  GameInfo info{};
  std::vector<int> widths;  // of an MLP
  int blocks = 0;
  int channels = 0;
};

enum class NetForm : uint8_t {
  kExported,
  // Each block's convolutions are weight-normalized: an output channel's weights give only a
  // direction, and a further tensor gives its scale. An MLP is the same in both forms.
  kTraining,
};

struct TensorSpec {
  std::string name;
  std::vector<int64_t> shape;

  size_t size() const;
};

// A weight, then its bias, for each layer; then, in training, a scale for each convolution.
std::vector<TensorSpec> tensor_specs(const NetShape& shape, NetForm form = NetForm::kExported);

// Where the residual net's policy head reads an action.
struct ActionSite {
  int kind;
  int square;  // counted rank by rank
};
std::vector<ActionSite> action_sites(const GameInfo& info);

}  // namespace stonezero
