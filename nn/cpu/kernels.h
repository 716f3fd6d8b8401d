// Arithmetic on selected rows of a weight table. Features, ReLU outputs and legal actions are all
// sparse, so these few operations make up the forward pass and the sparse part of the backward one.
#pragma once

#include <cstdint>

namespace stonezero {

// `count` rows of a table whose rows are `width` floats long. Widths are multiples of 8.
struct Rows {
  const uint16_t* indices;
  int count;
  int width;
};

struct Kernels {
  const char* name;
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

const Kernels& portable_kernels();

// The fastest set that this CPU runs. STONEZERO_KERNELS=portable in the environment overrides it.
const Kernels& best_kernels();

}  // namespace stonezero
