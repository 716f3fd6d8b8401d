// AlphaZero's selection rule, for play.
#pragma once

#include <vector>

#include "search/selector.h"

namespace stonezero {

class PuctSelector final : public Selector {
 public:
  explicit PuctSelector(float value_scale = 1) : value_scale_(value_scale) {}

  void begin(size_t index, Tree& tree, Random& random) override;
  void descend(std::span<Tree> trees, std::span<Walk> walks) override;

 private:
  float value_scale_;  // as in GameInfo
};

// A node's tried edges, the best to play first.
std::vector<int> ranked_edges(const Tree& tree, NodeId id);

// The best action at the root, then the expected replies. Never empty.
std::vector<Action> principal_line(Tree& tree);

}  // namespace stonezero
