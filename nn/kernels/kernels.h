// The nets' arithmetic. Each *_kernels.cpp is compiled once for each instruction set, in its own
// namespace, and the build renames Eigen's too: otherwise the linker would merge the copies, and
// run AVX2 code on a CPU without it. For the same reason those files must call no inline function
// from our other headers, or from the standard library's.
#pragma once

#include <cstdint>

namespace stonezero {

// `count` rows of a table whose rows are `width` long.
struct Rows {
  const uint16_t* indices;
  int count;
  int width;
};

// Features, ReLU outputs and legal actions are all sparse, so these few operations make up an MLP's
// forward pass and the sparse part of its backward one. Widths are multiples of 8.
struct RowKernels {
  // out = start + the sum of the rows, each times its scale. Without `scales`, each counts once.
  void (*sum_rows)(const float* table, Rows rows, const float* scales, const float* start,
                   float* out);
  // out[i] = row i . x + bias[its index]
  void (*dot_rows)(const float* table, Rows rows, const float* x, const float* bias, float* out);
  // row i += x times its scale. Without `scales`, x itself.
  void (*add_to_rows)(float* table, Rows rows, const float* scales, const float* x);
  // Lists the positive elements of x and returns their number. Both lists need room for `width`.
  int (*positives)(const float* x, int width, uint16_t* indices, float* values);
  void (*rectify)(float* x, int width);
};

// A board of channels, (ranks, files, channels), inside a frame of zeros. Winograd's algorithm
// works on tiles of 2x2 squares, so the frame is two deep after an odd number of lines.
struct Grid {
  int ranks;
  int files;
  int channels;      // a multiple of 16
  int rank_stride;   // in elements
  int padded_tiles;  // rounded up to a multiple of 4
};

struct ConvKernels {
  // out = relu(x convolved by 3x3 weights, + bias + skip). The weights are in Winograd's form,
  // (16, inputs, outputs). x, out and the optional skip point at their frames' corners; out may be
  // skip. `scratch` is (17, padded tiles, channels), and starts as zeros.
  void (*convolve)(Grid grid, const float* x, const float* weights, const float* bias,
                   const float* skip, float* scratch, float* out);
  // Each channel's mean over the board, then each one's largest value.
  void (*pool)(Grid grid, const float* x, float* out);
};

// A layer of 8-bit weights. Both sizes are multiples of 16. In each block of 16 inputs, an output's
// products with the even pairs of inputs sum to what 16 bits hold, and so do those with the odd.
struct ByteLayer {
  const int8_t* weights;  // (outputs / 16, inputs / 4, 16, 4)
  const float* steps;     // by output: what a weight of 1 stands for
  const float* bias;
  int inputs;
  int outputs;
};

// Layers in integers. A position's activations are bytes up to kTopByte, with a step of its own.
// Seven bits keep AVX2's sums of two products from saturating.
constexpr int kTopByte = 127;
struct IntegerKernels {
  // out = relu(start + the sum of the rows), which must not overflow. Returns its step. The width
  // is a multiple of 64, and `sums`, which is as wide, gets the sums before the ReLU.
  float (*sum_rows)(const int16_t* table, Rows rows, const int16_t* start, int16_t* sums,
                    uint8_t* out);
  // sums += the sum of the rows, with each column times its multiple. It wraps around, so only the
  // end result need fit. The width is a multiple of 64.
  void (*add_byte_rows)(const int8_t* table, Rows rows, const int16_t* multiples, int16_t* sums);
  // out = x, which is not negative. Returns its step. The width is a multiple of 16.
  float (*quantize)(const float* x, int width, uint8_t* out);
  // out = relu(the layer applied to x), for each position. Both have rows `stride` apart, which is
  // a multiple of 64.
  void (*multiply)(const ByteLayer& layer, const uint8_t* x, const float* steps, int positions,
                   int stride, float* out);
  // As ConvKernels::convolve, by the direct sum. The layer's inputs are (3, 3, channels).
  void (*convolve)(Grid grid, const uint8_t* x, float step, const ByteLayer& layer,
                   const float* skip, float* out);
};

struct Kernels {
  const RowKernels* rows;
  const ConvKernels* conv;
  const IntegerKernels* integer;  // null where floats are as fast
};

// Those of the current instruction set.
Kernels current_kernels();

}  // namespace stonezero
