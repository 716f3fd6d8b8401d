#pragma once

#include <torch/types.h>

#include <vector>

#include "nn/torch/learner.h"

namespace stonezero {

struct NetOutput {
  // (batch, most legal actions of any row), in the batch's order. A row's unused places are so
  // low that a softmax gives them nothing.
  torch::Tensor logits;
  torch::Tensor outcomes;  // (batch, 3): logits of win, draw and loss for the mover
};

// `parameters` are in the training form.
NetOutput forward(const NetShape& shape, const std::vector<torch::Tensor>& parameters,
                  const PositionBatch& batch, ForwardPath path);

}  // namespace stonezero
