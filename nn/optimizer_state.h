#pragma once

#include <cstdint>
#include <memory>

#include "nn/net.h"

namespace stonezero {

// What AdamW remembers. The moments are shaped like the weights.
struct OptimizerState {
  static OptimizerState fresh(const NetShape& shape) {
    const auto zeros = std::make_shared<const Net>(shape);
    return {zeros, zeros, 0};
  }

  std::shared_ptr<const Net> first_moments;
  std::shared_ptr<const Net> second_moments;
  int64_t steps = 0;
};

}  // namespace stonezero
