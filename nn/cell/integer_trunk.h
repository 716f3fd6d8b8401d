#pragma once

#include <vector>

#include "nn/cell/kernels.h"
#include "nn/net.h"

namespace stonezero {

// The cell net's trunk in 16-bit fixed point. Its clipped activations need no calibration.
class CellIntegerTrunk {
 public:
  CellIntegerTrunk(const Net& net, const cell::Grid& grid);

  // Fills the last board, in floats.
  void run(const cell::Grid& grid, const cell::Position& position, const cell::Tensors& weights,
           float* board);

 private:
  void quantize_block(const Net& net, size_t block, size_t channels);

  cell::IntegerTrunk kernel_ = cell::current_kernels().integer_trunk;
  Buffer<int16_t> stem_;  // these are as in ShortTensors
  Buffer<int16_t> stem_bias_;
  Buffer<int16_t> inputs_;
  Buffer<int16_t> gather_;
  Buffer<int16_t> mix_;
  std::vector<int> mix_bits_;

  Buffer<int16_t> board_;
  Buffer<int16_t> gathered_;
  Buffer<int16_t> groups_;
};

}  // namespace stonezero
