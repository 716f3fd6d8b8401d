// A residual convolutional net with global pooling in each block.
#pragma once

#include "nn/net_family.h"

namespace stonezero {

// "resnet:4x32" is blocks and channels.
struct ResNetSpec final : NetSpec {
  static constexpr int kTaps = 9;  // of a 3x3 kernel

  static constexpr std::string_view kStem = "stem";
  static constexpr std::string_view kContext = "context";
  static constexpr std::string_view kSummary = "summary";
  struct BlockNames {
    std::string first;  // convolution
    std::string second;
    std::string pool;
  };

  static std::shared_ptr<const NetSpec> parse(std::string_view sizes);
  std::vector<BlockNames> block_names() const;

  std::string sizes_text() const override;
  std::vector<LayerSpec> trunk_layers(const GameInfo& info) const override;
  int head_inputs() const override { return channels; }
  int policy_rows(const GameInfo& info) const override { return info.action_kinds; }
  size_t activations(const GameInfo& info) const override;
  bool gains_from_integers() const override { return true; }

  int blocks = 0;
  int channels = 0;
};

}  // namespace stonezero
