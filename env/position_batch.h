#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "env/types.h"

namespace stonezero {

// A list of action or feature numbers for each of some positions.
struct NumberLists {
  NumberLists(int longest, size_t capacity)
      : stride(longest + kListSlack), counts(capacity), numbers(capacity * stride) {}

  std::span<const uint16_t> operator[](size_t i) const { return {&numbers[i * stride], counts[i]}; }

  size_t stride;
  std::vector<uint16_t> counts;
  std::vector<uint16_t> numbers;  // (capacity, stride)
};

struct PositionBatch;

// All that an evaluator may ask of a game.
class FeatureSource {
 public:
  virtual ~FeatureSource() = default;

  // List i gets the features that are on in states[rows[i]], an unfinished game.
  virtual void list_features(StateSpan states, std::span<const uint32_t> rows,
                             NumberLists& out) const = 0;
  // The same, for a game that gains by knowing the legal actions.
  virtual void list_described_features(const PositionBatch& batch, std::span<const uint32_t> rows,
                                       NumberLists& out) const;
};

// Positions as a search and a net see them. A game's `describe` fills it, and must outlive its use.
// Features are listed only on request, since the cache answers many rows without them.
struct PositionBatch {
  PositionBatch(const GameInfo& info, size_t capacity)
      : seats(info.seats), keys(capacity), statuses(capacity), actions(info.max_legal, capacity) {}

  size_t capacity() const { return keys.size(); }
  std::vector<uint32_t> all_rows() const {
    std::vector<uint32_t> rows(size);
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
  }
  void list_features(std::span<const uint32_t> rows, NumberLists& out) const {
    source->list_described_features(*this, rows, out);
  }

  int seats;
  size_t size = 0;
  const FeatureSource* source = nullptr;
  States states;
  std::vector<uint64_t> keys;  // a hash of all that a net sees, and of the legal actions
  std::vector<Status> statuses;
  NumberLists actions;  // the legal ones; none where the game is over, or an outcome is due
};

inline void FeatureSource::list_described_features(const PositionBatch& batch,
                                                   std::span<const uint32_t> rows,
                                                   NumberLists& out) const {
  list_features(batch.states, rows, out);
}

}  // namespace stonezero
