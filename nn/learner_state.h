#pragma once

#include <cstdint>
#include <memory>

#include "nn/net.h"

namespace stonezero {

// The weights in the training form, and what the optimizers remember of them.
struct LearnerState {
  static LearnerState fresh(const Net& start) {
    const auto zeros = std::make_shared<const Net>(start.shape, NetForm::kMoments);
    return {std::make_shared<const Net>(start.in_form(NetForm::kTraining)), zeros, zeros, 0};
  }

  std::shared_ptr<const Net> weights;
  std::shared_ptr<const Net> first_moments;
  std::shared_ptr<const Net> second_moments;
  int64_t steps = 0;
};

}  // namespace stonezero
