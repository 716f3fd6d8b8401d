#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "env/types.h"

namespace stonezero {

// Positions as a search and a net see them; Game::describe fills it. Lists have a fixed stride.
// A finished game's row has no actions and no features.
struct PositionBatch {
  PositionBatch(const GameInfo& info, size_t capacity)
      : action_stride(info.max_legal + kActionSlack),
        feature_stride(info.max_features),
        states(capacity),
        keys(capacity),
        statuses(capacity),
        action_counts(capacity),
        feature_counts(capacity),
        action_lists(capacity * action_stride),
        feature_lists(capacity * feature_stride) {}

  size_t capacity() const { return keys.size(); }
  std::span<const Action> actions(size_t row) const {
    return {&action_lists[row * action_stride], action_counts[row]};
  }
  std::span<const Feature> features(size_t row) const {
    return {&feature_lists[row * feature_stride], feature_counts[row]};
  }

  size_t size = 0;
  size_t action_stride;
  size_t feature_stride;
  std::vector<State> states;   // for an evaluator that encodes positions in its own way
  std::vector<uint64_t> keys;  // a hash of the whole state, so of all that a net sees
  std::vector<Status> statuses;
  std::vector<uint16_t> action_counts;
  std::vector<uint16_t> feature_counts;
  std::vector<Action> action_lists;    // (capacity, action_stride)
  std::vector<Feature> feature_lists;  // (capacity, feature_stride)
};

}  // namespace stonezero
