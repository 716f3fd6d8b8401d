#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace stonezero {

// The index with the highest score, the lowest among equals. It packs the two into an integer, so
// that comparing takes a cycle and no branch.
class BestOf {
 public:
  void offer(int index, float score, bool eligible = true) {
    const auto bits = std::bit_cast<uint32_t>(score);
    const uint32_t ordered = bits ^ ((0 - (bits >> 31)) | (1U << 31));
    const uint64_t key = (uint64_t{ordered} << 32) | static_cast<uint32_t>(~index);
    best_ = std::max(best_, key & (0 - static_cast<uint64_t>(eligible)));
  }

  // -1 if none was eligible.
  int index() const { return static_cast<int>(~static_cast<uint32_t>(best_)); }

 private:
  uint64_t best_ = 0;
};

}  // namespace stonezero
