// Inputs for nets at sizes that no example game has. A net sees only a GameInfo, features and legal
// actions, so these need no rules.
#pragma once

#include <vector>

#include "env/position_batch.h"
#include "nn/net.h"

namespace stonezero {

struct MadeUpSizes {
  int files;
  int ranks;
  int kinds;
  int actions;
  int features;  // of which the first four planes are squares
  int most_legal;
  int most_on;
};

class MadeUpGame final : public FeatureSource {
 public:
  explicit MadeUpGame(const MadeUpSizes& sizes);
  MadeUpGame(const MadeUpGame&) = delete;
  MadeUpGame& operator=(const MadeUpGame&) = delete;

  const GameInfo& info() const { return info_; }

  // Random lists. Row 0 has the longest, which end in the last action and the last feature.
  PositionBatch positions(size_t rows) const;

  void list_features(StateSpan states, std::span<const uint32_t> rows,
                     NumberLists& out) const override;

 private:
  std::vector<ActionSite> sites_;
  GameInfo info_{};
};

// A new net, but with biases and heads so large that a misplaced one shows.
Net net_with_large_heads(const GameInfo& info, std::string_view shape);

}  // namespace stonezero
