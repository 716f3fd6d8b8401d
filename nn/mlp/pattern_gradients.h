#pragma once

#include <vector>

#include "core/buffer.h"
#include "env/position_batch.h"
#include "nn/kernels/kernels.h"
#include "nn/mlp/patterns.h"

namespace stonezero {

// One pattern table's part in a training step. No dense gradient is made: a row's is summed, when
// it is asked for, from the slopes of the samples that had its pattern.
class PatternGradients {
 public:
  struct Touched {
    std::vector<uint16_t> rows;
    std::vector<uint32_t> starts;   // by row, and one more: where its samples begin
    std::vector<uint16_t> samples;  // row after row, each in the batch's order
  };

  // `table` is (rows, width), and must outlive this.
  PatternGradients(Patterns patterns, const float* table, int width);

  void resize(size_t samples);  // at most 65,536

  // Threads may call these two for different samples. The first adds the sample's rows to `sums`.
  void add(size_t sample, std::span<const Feature> features, float* sums);
  void set_slope(size_t sample, const float* slope);

  // Of one of `shares` of the table's rows.
  Touched touched(int share, int shares) const;
  void sum(const Touched& touched, size_t index, float* gradient) const;

 private:
  const RowKernels* kernels_ = current_kernels().rows;
  Patterns patterns_;
  const float* table_;
  int width_;
  NumberLists on_{0, 0};
  Buffer<float> slopes_;  // (samples, width): the loss's, by the first layer's sums
  Buffer<float> zeros_;
};

}  // namespace stonezero
