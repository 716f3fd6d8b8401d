#pragma once

#include <array>
#include <bit>
#include <limits>

#include "core/lanes.h"

namespace stonezero {

// The first place of the largest value. It reads at least two registers, and has no branch on the
// values.
inline int largest(const float* values, int first, int end) {
  Floats tops = all(-std::numeric_limits<float>::infinity());
  if (end <= 2 * kLanes) {  // with no loop, whose end would be hard to predict
    const auto in_range = [&](int i) {
      return (i + kLaneNumbers >= first) & (i + kLaneNumbers < end);
    };
    const Floats low = in_range(0) ? load_lanes(values) : tops;
    const Floats high = in_range(kLanes) ? load_lanes(values + kLanes) : tops;
    tops = largest_lane(larger(low, high));
    const Ints bits = ((low == tops) & in_range(0) & Ints{1, 2, 4, 8}) |
                      ((high == tops) & in_range(kLanes) & Ints{16, 32, 64, 128});
    const auto halves = std::bit_cast<std::array<uint64_t, 2>>(bits);
    const uint64_t half = halves[0] | halves[1];
    return std::countr_zero(half | (half >> 32));
  }
  Ints best = all(first);
  for (int i = first; i < end; i += kLanes) {
    const Floats four = load_lanes(values + i);
    const Ints places = i + kLaneNumbers;
    const Ints better = (places < end) & (four > tops);
    best = better ? places : best;
    tops = better ? four : tops;
  }
  const Floats earliness = tops == largest_lane(tops) ? -to_floats(best) : all(-1e9F);
  return -static_cast<int>(largest_lane(earliness)[0]);
}

}  // namespace stonezero
