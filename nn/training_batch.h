#pragma once

#include <vector>

#include "env/position_batch.h"
#include "nn/net_shape.h"

namespace stonezero {

// Unfinished positions, with what a net should say about them.
struct TrainingBatch {
  TrainingBatch(const GameInfo& info, size_t size)
      : positions(info, size),
        policies(size * positions.actions.stride),
        values(size),
        shares(size * shares_kept(info)),
        payoff_unit(info.payoff_unit) {}
  // With room for all that this net learns.
  TrainingBatch(const NetShape& shape, size_t size) : TrainingBatch(shape.info, size) {
    if (shape.has_chances_head()) results.resize(size);
    if (shape.spec->learns_owners()) owners.resize(size * shape.squares());
  }

  // Writes one for each of the value head's outputs, and returns their end.
  float* value_targets(size_t row, float* out) const {
    if (positions.seats > 2)
      return std::copy_n(&shares[row * positions.seats], positions.seats, out);
    if (positions.seats == 2) return outcome_targets(values[row], out);
    *out = values[row].score / payoff_unit;
    return out + 1;
  }
  static float* outcome_targets(MoverValue value, float* out) {
    for (const float chance : {value.win(), value.draw, value.loss()}) *out++ = chance;
    return out;
  }

  PositionBatch positions;
  std::vector<float>
      policies;  // (size, actions.stride): one for each legal action; the rest is unread
  std::vector<MoverValue> values;
  std::vector<float> shares;  // as in Evaluations
  float payoff_unit;
  // Of each row's game, or empty.
  std::vector<MoverValue> results;
  std::vector<int8_t> owners;  // (size, squares), as Game::owners gives them for its last position
};

}  // namespace stonezero
