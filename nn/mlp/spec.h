// A multi-layer perceptron over sparse features, in the manner of NNUE.
#pragma once

#include "nn/mlp/patterns.h"
#include "nn/net_family.h"

namespace stonezero {

// "mlp:256-64" lists the widths, and "mlp:256x2" repeats one. "+pairs" or "+lines" adds
// patterns to the first layer, and "+lines64" to only its first 64 units.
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
  SquareLists square_lists(const GameInfo& info) const override;  // each table's sites

  std::vector<Patterns> patterns(const GameInfo& info) const;

  std::vector<int> widths;
  std::array<int, kPatternNames.size()> pattern_widths{};  // by kind; 0 if it has none
};

}  // namespace stonezero
