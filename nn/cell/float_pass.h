#pragma once

#include <functional>

#include "core/buffer.h"
#include "nn/cell/board.h"

namespace stonezero {

// `data` gives a tensor's numbers by its place in the list.
cell::Tensors cell_tensors(std::span<const TensorSpec> specs,
                           const std::function<float*(size_t)>& data);

// The cell net's forward pass in floats, with all that it computes on the way.
class CellFloatPass {
 public:
  // Without `keeps_layers` it has only the last board, for another trunk to fill.
  CellFloatPass(const NetShape& shape, bool keeps_layers);

  CellBoard& board() { return board_; }
  cell::Activations activations();
  float* last_board() { return boards_.end() - board_size_; }
  const float* summary() const { return boards_.end() - pooled_.size(); }

  void trunk(const cell::Position& position, const cell::Tensors& weights) {
    kernels_->trunk(board_.grid(), position, weights, activations());
  }
  void heads(const cell::Tensors& weights, std::span<const Action> legal, float* logits) {
    kernels_->heads(board_.grid(), weights, board_.actions(legal), last_board(), pooled_.data(),
                    logits);
  }

 private:
  const cell::FloatKernels* kernels_ = cell::current_kernels().floats;
  CellBoard board_;
  size_t board_size_ = 0;
  Buffer<float> boards_;
  Buffer<float> gathered_;
  Buffer<float> groups_;
  Buffer<float> means_;
  Buffer<float> pooled_;
};

}  // namespace stonezero
