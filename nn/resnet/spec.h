// A residual convolutional net with global pooling in each block.
#pragma once

#include "nn/net_family.h"

namespace stonezero {

// "resnet:4x32" is blocks and channels.
struct ResNetSpec final : BoardNetSpec {
  static constexpr int kTaps = 9;  // of a 3x3 kernel

  static constexpr std::string_view kStem = "stem";
  static constexpr std::string_view kContext = "context";
  static constexpr std::string_view kSummary = "summary";
  struct BlockNames {
    std::string first;  // convolution
    std::string second;
    std::string pool;
  };

  using BoardNetSpec::BoardNetSpec;
  static std::shared_ptr<const NetSpec> parse(std::string_view sizes);
  std::vector<BlockNames> block_names() const;

  std::vector<LayerSpec> trunk_layers(const GameInfo& info) const override;
  int head_inputs() const override { return channels; }
};

}  // namespace stonezero
