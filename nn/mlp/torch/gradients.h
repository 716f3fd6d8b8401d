#pragma once

#include "nn/torch/gradients.h"

namespace stonezero {

std::unique_ptr<Gradients> mlp_gradients(const NetShape& shape, const Weights& parameters,
                                         const LearnerConfig& config);

}  // namespace stonezero
