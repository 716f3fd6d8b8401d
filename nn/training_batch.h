#pragma once

#include <vector>

#include "env/position_batch.h"

namespace stonezero {

// Unfinished positions, with what a net should say about them.
struct TrainingBatch {
  TrainingBatch(const GameInfo& info, size_t size)
      : positions(info, size), policies(size * positions.actions.stride), values(size) {}

  PositionBatch positions;
  std::vector<float>
      policies;  // (size, actions.stride): one for each legal action; the rest is unread
  std::vector<MoverValue> values;
  std::vector<MoverValue> results;  // of the rows' games; sized only for a net with a chances head
};

}  // namespace stonezero
