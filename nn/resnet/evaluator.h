#pragma once

#include <optional>

#include "nn/cpu/heads.h"
#include "nn/kernels/byte_weights.h"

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
  // A 3x3 convolution's weights: in 8 bits, or else in Winograd's form.
  struct Convolution {
    std::optional<ByteWeights> bytes;
    Buffer<float> winograd;
  };
  struct Block {
    Convolution first;
    Buffer<float> first_bias;
    LayerWeights pool;  // its bias includes the second convolution's
    Convolution second;
  };

  void run_stem(std::span<const Feature> features);
  void run_block(const Block& block);
  void convolve(const Convolution& conv, const Buffer<float>& x, const float* bias,
                const float* skip, Buffer<float>& out);
  // Pools `x` and applies the layer to that, into `vector_`.
  void pool_into(const Buffer<float>& x, const LayerWeights& layer);
  float* trunk_at(int square);

  Kernels kernels_ = current_kernels();
  LayerWeights stem_;
  LayerWeights context_;
  std::vector<Block> blocks_;
  LayerWeights summary_;
  Heads heads_;
  Grid grid_;
  std::span<const ActionSite> sites_;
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
