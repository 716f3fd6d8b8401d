#pragma once

#include "nn/torch/gradients.h"

namespace stonezero {

std::unique_ptr<Gradients> cell_gradients(const NetShape& shape, const Weights& parameters,
                                          const LearnerConfig& config);

}  // namespace stonezero
