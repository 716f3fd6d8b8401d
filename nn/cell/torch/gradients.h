#pragma once

#include "nn/torch/gradients.h"

namespace stonezero {

std::unique_ptr<Gradients> cell_gradients(const Forward& forward, const Weights& parameters,
                                          const LearnerConfig& config);

}  // namespace stonezero
