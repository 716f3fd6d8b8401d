#include "nn/mlp/integer_evaluator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "nn/mlp/spec.h"

namespace stonezero {
namespace {

// The most rows that are summed in 16 bits. More would need a coarser step, and so lose accuracy.
constexpr int kLongestRun = 320;

std::vector<BytePatternTable> tables_of(const Net& net) {
  std::vector<BytePatternTable> tables;
  for (const Patterns& patterns : net.shape.spec_as<MlpSpec>().patterns(net.shape.info)) {
    tables.emplace_back(net, patterns);
  }
  return tables;
}

// The finest step at which no run of the first layer's rows can overflow, rounding included.
float first_step(const Net& net, std::span<const BytePatternTable> tables) {
  const GameInfo& info = net.shape.info;
  const Buffer<float>& weights = net.tensor(MlpSpec::layer_name(0), "weight");
  const Buffer<float>& bias = net.tensor(MlpSpec::layer_name(0), "bias");
  const size_t width = bias.size();
  const int run = std::min(info.max_features, kLongestRun);
  std::vector<float> sizes(info.features);
  const auto end = sizes.begin() + std::min(run, info.features);
  std::vector<double> bounds(width);
  for (size_t unit = 0; unit < width; ++unit) {
    for (size_t i = 0; i < sizes.size(); ++i) sizes[i] = std::abs(weights[(i * width) + unit]);
    std::ranges::nth_element(sizes, end - 1, std::greater());
    bounds[unit] = std::accumulate(sizes.begin(), end, 0.0) + std::abs(bias[unit]);
  }
  int room = std::numeric_limits<int16_t>::max() - run - 1;
  for (const BytePatternTable& table : tables) {
    table.add_bounds(bounds);
    room -= table.patterns().most_on();
  }
  return std::max(kLeastStep, static_cast<float>(std::ranges::max(bounds) / room));
}

}  // namespace

IntegerMlpEvaluator::IntegerMlpEvaluator(const Net& net)
    : BlockEvaluator(net),
      first_width_(round_up(net.shape.spec_as<MlpSpec>().widths[0], 64)),
      tables_(std::make_shared<std::vector<BytePatternTable>>(tables_of(net))),
      first_step_(first_step(net, *tables_)),
      first_((net.shape.info.features + size_t{1}) * first_width_),
      stride_(round_up(std::ranges::max(net.shape.spec_as<MlpSpec>().widths), 64)),
      start_(first_width_),
      sums_(first_width_),
      zeros_(first_width_),
      long_sums_(first_width_),
      bytes_(kBlock * stride_),
      hidden_(kBlock * stride_) {
  const std::vector<int>& widths = net.shape.spec_as<MlpSpec>().widths;
  const size_t features = net.shape.info.features;
  const size_t width = widths[0];
  const float* table = net.tensor(MlpSpec::layer_name(0), "weight").data();
  const float* bias = net.tensor(MlpSpec::layer_name(0), "bias").data();
  for (size_t row = 0; row <= features; ++row) {
    const float* weights = row < features ? table + (row * width) : bias;
    std::transform(weights, weights + width, &first_[row * first_width_],
                   [step = first_step_](float weight) { return rounded<int16_t>(weight / step); });
  }
  for (BytePatternTable& each : *tables_) {
    each.quantize(net, first_step_);
    patterns_on_.resize(patterns_on_.size() + each.patterns().most_on() + kListSlack);
  }
  for (size_t layer = 1; layer < widths.size(); ++layer) {
    const std::string name = MlpSpec::layer_name(layer);
    layers_.push_back({{net.tensor(name, "weight").data(), widths[layer - 1], widths[layer]},
                       Buffer<float>(stride_)});
    std::ranges::copy(net.tensor(name, "bias"), layers_.back().bias.begin());
  }
}

const int16_t* IntegerMlpEvaluator::start_of(std::span<const Feature> features) {
  const int16_t* bias = first_.end() - first_width_;
  if (tables_->empty()) return bias;
  std::copy_n(bias, first_width_, start_.data());
  for (const BytePatternTable& table : *tables_) {
    const int count = table.patterns().list(features, patterns_on_.data());
    kernels_->add_byte_rows(table.weights(), {patterns_on_.data(), count, table.width()},
                            table.multiples(), start_.data());
  }
  return start_.data();
}

float IntegerMlpEvaluator::sum_in_runs(std::span<const Feature> features, const int16_t* start,
                                       uint8_t* out) {
  const auto count = static_cast<int>(features.size());
  std::ranges::fill(long_sums_, 0.0F);
  for (int first = 0; first < count; first += kLongestRun) {
    const Rows run = {&features[first], std::min(kLongestRun, count - first), first_width_};
    kernels_->sum_rows(first_.data(), run, first == 0 ? start : zeros_.data(), sums_.data(), out);
    std::ranges::transform(sums_, long_sums_, long_sums_.begin(),
                           [](int16_t term, float sum) { return sum + static_cast<float>(term); });
  }
  for (float& sum : long_sums_) sum = std::max(sum, 0.0F);
  return kernels_->quantize(long_sums_.data(), first_width_, out);
}

BlockEvaluator::Hidden IntegerMlpEvaluator::run_layers(const NumberLists& features,
                                                       size_t positions) {
  std::array<float, kBlock> steps;
  for (size_t i = 0; i < positions; ++i) {
    const Rows on = {features[i].data(), features.counts[i], first_width_};
    const int16_t* start = start_of(features[i]);
    uint8_t* out = &bytes_[i * stride_];
    steps[i] = first_step_ * (on.count > kLongestRun ? sum_in_runs(features[i], start, out)
                                                     : kernels_->sum_rows(first_.data(), on, start,
                                                                          sums_.data(), out));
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
