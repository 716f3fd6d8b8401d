// A small net whose weights all squares share, and which pools over chains of stones and over
// lines.
#pragma once

#include "nn/net_family.h"

namespace stonezero {

// "cell:3x32" is blocks and channels. The blocks' tensors are stacked, so that a step updates few.
struct CellSpec final : BoardNetSpec {
  static constexpr std::string_view kStem = "stem";
  static constexpr std::string_view kInputs = "inputs";
  static constexpr std::string_view kGather = "gather";
  static constexpr std::string_view kMix = "mix";
  static constexpr std::string_view kPool = "pool";
  static constexpr std::string_view kSummary = "summary";
  static constexpr std::string_view kOwners = "owners";

  // A square's code: these two, and then each stone plane with each count of liberties.
  static constexpr int kOffBoard = 0;
  static constexpr int kEmpty = 1;
  static constexpr int kFirstStone = 2;
  static constexpr int kMostLiberties = 4;
  static constexpr int kEdgeSets = 16;  // a bit each for the left, right, near and far edges

  using BoardNetSpec::BoardNetSpec;
  static std::shared_ptr<const NetSpec> parse(std::string_view sizes);
  static int codes(const GameInfo& info) {
    return kFirstStone + ((kMostLiberties + 1) * info.stone_planes);
  }

  std::vector<LayerSpec> trunk_layers(const GameInfo& info) const override;
  int head_inputs() const override { return 2 * channels; }
  bool learns_owners() const override { return true; }
  // "neighbours": each cell's, to its left, right, near and far sides, and then the two others of a
  // hexagon. One that is missing is the number of squares. A hole has none.
  SquareLists square_lists(const GameInfo& info) const override;
};

}  // namespace stonezero
