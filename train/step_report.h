#pragma once

#include <optional>

#include "nn/torch/learner.h"

namespace stonezero {

// One step of the learner.
struct StepReport {
  Losses losses;
  double learning_rate = 0;
  std::optional<double> loss = std::nullopt;  // all that a module's optimizer lowers
};

}  // namespace stonezero
