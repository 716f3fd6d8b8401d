// The optimizer of a sparse layer's table: RMSProp with one mean square for each row. A row with no
// gradient is left as it is, weight decay included, so a step costs only the rows that it touches.
#pragma once

#include <cmath>

#include "nn/kernels/kernels.h"
#include "nn/torch/tensors.h"

namespace stonezero {

struct RowTable {
  Tensor weights;  // (rows, width)
  // Both (rows), and moving averages over a row's own updates: of 1, and of its mean square
  // gradient. Their ratio has no bias toward zero.
  Tensor counts;
  Tensor squares;
};

// On the host, a row at a time. Threads may update different rows.
class RowOptimizer {
 public:
  RowOptimizer(const RowTable& table, const torch_internals::AdamW& rule)
      : weights_(table.weights.data_ptr<float>()),
        counts_(table.counts.data_ptr<float>()),
        squares_(table.squares.data_ptr<float>()),
        width_(static_cast<int>(table.weights.size(1))),
        rate_(static_cast<float>(rule.learning_rate)),
        share_(static_cast<float>(1 - rule.beta2)),
        decay_(static_cast<float>(rule.learning_rate * rule.weight_decay)),
        epsilon_(static_cast<float>(rule.epsilon)) {}

  void prefetch(size_t row) const {
    for (int at = 0; at < width_; at += 16) __builtin_prefetch(weights_ + (row * width_) + at, 1);
  }

  void update(size_t row, const float* gradient) const {
    constexpr uint16_t kOnly = 0;
    constexpr float kNoBias = 0;
    const Rows one = {&kOnly, 1, width_};
    float square = 0;
    kernels_->dot_rows(gradient, one, gradient, &kNoBias, &square);
    if (square == 0) return;
    counts_[row] += share_ * (1 - counts_[row]);
    squares_[row] += share_ * ((square / static_cast<float>(width_)) - squares_[row]);
    const float step = -rate_ / (std::sqrt(squares_[row] / counts_[row]) + epsilon_);
    const float shrink = -decay_;
    float* weights = weights_ + (row * width_);
    kernels_->add_to_rows(weights, one, &shrink, weights);
    kernels_->add_to_rows(weights, one, &step, gradient);
  }

 private:
  const RowKernels* kernels_ = current_kernels().rows;
  float* weights_;
  float* counts_;
  float* squares_;
  int width_;
  float rate_;
  float share_;
  float decay_;
  float epsilon_;
};

// The same on any device, from a dense gradient. Nothing changes if the scalar `skip` is 1.
inline void update_rows(const RowTable& table, const Tensor& gradient, const Tensor& skip,
                        const torch_internals::AdamW& rule) {
  const Tensor square = gradient.square().mean(1);
  const Tensor touched = (square > 0) & (skip == 0);
  const auto keep_others = [](const Tensor& which, const Tensor& changed, const Tensor& tensor) {
    tensor.copy_(torch::where(which, changed, tensor));
  };
  keep_others(touched, table.counts.lerp(torch::ones_like(square), 1 - rule.beta2), table.counts);
  keep_others(touched, table.squares.lerp(square, 1 - rule.beta2), table.squares);
  const Tensor size = (table.squares / table.counts).sqrt() + rule.epsilon;
  const Tensor change = (gradient / size.unsqueeze(1)) + (rule.weight_decay * table.weights);
  keep_others(touched.unsqueeze(1), table.weights - (rule.learning_rate * change), table.weights);
}

}  // namespace stonezero
