#pragma once

#include "nn/cpu/byte_weights.h"
#include "nn/cpu/heads.h"

namespace stonezero {

// The residual net, one position at a time: a board's squares are batch enough.
class ResNetEvaluator final : public Evaluator {
 public:
  // With `integers`, the blocks' convolutions are in 8 bits, each board scaled to its largest
  // value.
  ResNetEvaluator(const Net& net, bool integers);

  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override;

 private:
  void run_stem(std::span<const Feature> features);
  void run_block(size_t block);
  void convolve(size_t conv, const Buffer<float>& x, const float* bias, const float* skip,
                Buffer<float>& out);
  // Pools `x` and applies the layer to that, into `vector_`.
  void pool_into(const Buffer<float>& x, size_t layer);
  float* trunk_at(int square);

  Kernels kernels_ = current_kernels();
  Net net_;  // its blocks' convolutions are in Winograd's form, or else in the next
  std::vector<ByteWeights> byte_weights_;
  Heads heads_;
  Grid grid_;
  std::vector<ActionSite> sites_;
  // By feature: the squares around its own, each with the row of the stem's weights that it gets.
  std::vector<std::vector<std::pair<uint16_t, uint16_t>>> spreads_;
  std::vector<uint16_t> all_rows_;  // 0, 1, 2 and so on, for a dense layer

  NumberLists features_;
  std::vector<uint16_t> stem_rows_;  // (squares, most rows)
  std::vector<int> stem_counts_;     // by square
  Buffer<float> trunk_;
  Buffer<float> branch_;
  Buffer<float> scratch_;
  Buffer<uint8_t> bytes_;
  Buffer<float> pooled_;
  Buffer<float> vector_;  // one number for each channel
};

Grid grid_of(const NetShape& shape);

}  // namespace stonezero
