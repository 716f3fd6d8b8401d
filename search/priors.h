#pragma once

#include "core/lanes.h"

namespace stonezero {

// Turns logits, of which `top` is the largest, into the softmax of `scale` times them. It reads and
// writes whole registers, and leaves the values past the end as they are.
inline void softmax_in_place(float* values, int count, float top, float scale) {
  const auto update = [&](const auto& change) {
    for (int i = 0; i < count; i += kLanes) {
      const Floats old = load_lanes(values + i);
      const Ints own = i + kLaneNumbers < count;
      store_lanes(own ? change(own ? old : Floats{}, own) : old, values + i);
    }
  };
  Floats totals{};
  update([&](Floats logits, Ints own) {
    const Floats odds = fast_exp(smaller(logits - top, Floats{}) * scale);
    totals += own ? odds : Floats{};
    return odds;
  });
  const float share = 1 / sum_of_lanes(totals);
  update([share](Floats odds, Ints /*own*/) { return odds * share; });
}

}  // namespace stonezero
