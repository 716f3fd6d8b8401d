#pragma once

#include <vector>

#include "env/position_batch.h"
#include "nn/net_shape.h"

namespace stonezero {

// Unfinished positions, with what a net should say about them.
struct TrainingBatch {
  TrainingBatch(const GameInfo& info, size_t size)
      : positions(info, size), policies(size * positions.actions.stride), values(size) {}
  // With room for all that this net learns.
  TrainingBatch(const NetShape& shape, size_t size) : TrainingBatch(shape.info, size) {
    if (shape.has_chances_head()) results.resize(size);
    if (shape.spec->learns_owners()) owners.resize(size * shape.squares());
  }

  PositionBatch positions;
  std::vector<float>
      policies;  // (size, actions.stride): one for each legal action; the rest is unread
  std::vector<MoverValue> values;
  // Of each row's game, or empty.
  std::vector<MoverValue> results;
  std::vector<int8_t> owners;  // (size, squares), as Game::owners gives them for its last position
};

}  // namespace stonezero
