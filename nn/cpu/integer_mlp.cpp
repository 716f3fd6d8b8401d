#include "nn/cpu/integer_mlp.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace stonezero {
namespace {

// The finest step at which no position's first layer can overflow, rounding included.
float first_step(const Net& net) {
  const GameInfo& info = net.shape.info;
  const size_t width = net.shape.widths[0];
  std::vector<float> sizes(info.features);
  const auto end = sizes.begin() + std::min(info.max_features, info.features);
  double bound = 0;
  for (size_t unit = 0; unit < width; ++unit) {
    for (size_t i = 0; i < sizes.size(); ++i)
      sizes[i] = std::abs(net.weight(0)[(i * width) + unit]);
    std::ranges::nth_element(sizes, end - 1, std::greater());
    bound = std::max(bound, std::accumulate(sizes.begin(), end, 0.0) + std::abs(net.bias(0)[unit]));
  }
  const int room = std::numeric_limits<int16_t>::max() - info.max_features - 1;
  return std::max(kLeastStep, static_cast<float>(bound / room));
}

}  // namespace

IntegerMlpEvaluator::IntegerMlpEvaluator(const Net& net)
    : BlockEvaluator(net),
      first_width_(round_up(net.shape.widths[0], 64)),
      first_step_(first_step(net)),
      first_((net.shape.info.features + size_t{1}) * first_width_),
      stride_(round_up(std::ranges::max(net.shape.widths), 64)),
      sums_(first_width_),
      bytes_(kBlock * stride_),
      hidden_(kBlock * stride_) {
  const size_t features = net.shape.info.features;
  const size_t width = net.shape.widths[0];
  for (size_t row = 0; row <= features; ++row) {
    const float* weights = row < features ? net.weight(0) + (row * width) : net.bias(0);
    std::transform(weights, weights + width, &first_[row * first_width_],
                   [step = first_step_](float weight) { return rounded<int16_t>(weight / step); });
  }
  const std::vector<int>& widths = net.shape.widths;
  for (size_t layer = 1; layer < widths.size(); ++layer) {
    layers_.push_back(
        {{net.weight(layer), widths[layer - 1], widths[layer]}, Buffer<float>(stride_)});
    std::copy_n(net.bias(layer), widths[layer], layers_.back().bias.begin());
  }
}

BlockEvaluator::Hidden IntegerMlpEvaluator::run_layers(const NumberLists& features,
                                                       size_t positions) {
  std::array<float, kBlock> steps;
  for (size_t i = 0; i < positions; ++i) {
    const Rows on = {features[i].data(), features.counts[i], first_width_};
    steps[i] = first_step_ * kernels_->sum_rows(first_.data(), on, first_.end() - first_width_,
                                                sums_.data(), &bytes_[i * stride_]);
  }
  for (const Layer& layer : layers_) {
    const ByteLayer view = layer.weights.with(layer.bias.data());
    for (size_t i = 0; &layer != layers_.data() && i < positions; ++i) {
      steps[i] = kernels_->quantize(&hidden_[i * stride_], view.inputs, &bytes_[i * stride_]);
    }
    kernels_->multiply(view, bytes_.data(), steps.data(), static_cast<int>(positions),
                       static_cast<int>(stride_), hidden_.data());
  }
  return {hidden_.data(), stride_};
}

}  // namespace stonezero
