// A multi-layer perceptron over sparse features, in the manner of NNUE.
#pragma once

#include "nn/net_family.h"

namespace stonezero {

// "mlp:256-64" lists the widths, and "mlp:256x2" repeats one.
struct MlpSpec final : NetSpec {
  static std::shared_ptr<const NetSpec> parse(std::string_view sizes);
  static std::string layer_name(size_t layer);

  std::string sizes_text() const override;
  std::vector<LayerSpec> trunk_layers(const GameInfo& info) const override;
  int head_inputs() const override { return widths.back(); }
  int policy_rows(const GameInfo& info) const override { return info.actions; }
  size_t activations(const GameInfo& info) const override;
  // One layer has no product for bytes to speed up.
  bool gains_from_integers() const override { return widths.size() > 1; }

  std::vector<int> widths;
};

}  // namespace stonezero
