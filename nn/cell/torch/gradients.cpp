// The cell net's backward pass, a sample at a time, so that all that it touches stays in the cache.
#include "nn/cell/torch/gradients.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/lanes.h"
#include "nn/cell/float_pass.h"
#include "nn/kernels/kernels.h"

namespace stonezero {
namespace {

// Turns the logits into the slopes of their cross-entropy, times `factor`. Gives its divergence.
double differentiate_softmax(std::span<float> logits, const float* targets, float factor) {
  const float top = std::ranges::max(logits);
  float total = 0;
  float mass = 0;
  float divergence = 0;
  for (size_t i = 0; i < logits.size(); ++i) {
    if (targets[i] != 0) divergence += targets[i] * (std::log(targets[i]) - logits[i] + top);
    mass += targets[i];
    total += logits[i] = fast_exp(logits[i] - top);
  }
  for (size_t i = 0; i < logits.size(); ++i)
    logits[i] = factor * ((logits[i] * mass / total) - targets[i]);
  return divergence + (mass * std::log(total));
}

// One thread's part of a step.
class CellPart {
 public:
  CellPart(const Forward& forward, const Weights& parameters, const LearnerConfig& config)
      : specs_(forward.shape().tensors(NetForm::kTraining)),
        parameters_(&parameters),
        value_weight_(static_cast<float>(config.value_weight)),
        owner_weight_(static_cast<float>(config.owner_weight)),
        pass_(forward.shape(), /*keeps_layers=*/true),
        grid_(pass_.board().grid()),
        value_(specs_, kValueHead),
        features_(forward.shape().info.max_features, 1),
        logits_(forward.shape().info.max_legal),
        summary_slope_(size_t{2} * grid_.channels),
        mix_turned_(static_cast<size_t>(grid_.blocks) * grid_.channels * grid_.channels),
        slope_boards_(size_t{2} * grid_.places * grid_.channels),
        slope_rows_(static_cast<size_t>(grid_.tiled_squares) * grid_.channels) {
    if (forward.shape().has_chances_head()) chances_.emplace(specs_, kChancesHead);
    for (const Tensor& parameter : parameters) terms_.push_back(torch::empty_like(parameter));
    weights_ = cell_tensors(specs_, [&](size_t i) { return parameters[i].data_ptr<float>(); });
    gradients_ = cell_tensors(specs_, [&](size_t i) { return terms_[i].data_ptr<float>(); });
  }
  CellPart(const CellPart&) = delete;
  CellPart& operator=(const CellPart&) = delete;

  void compute(const TrainingBatch& batch, double weight) {
    for (const Tensor& term : terms_) std::fill_n(term.data_ptr<float>(), term.numel(), 0.0F);
    const size_t c = grid_.channels;
    for (size_t i = 0; i < mix_turned_.size(); i += c) {
      const float* column = weights_.mix + (i / (c * c) * c * c) + (i / c % c);
      for (size_t input = 0; input < c; ++input) mix_turned_[i + input] = column[input * c];
    }
    losses_ = {};
    const float each = static_cast<float>(weight) / static_cast<float>(batch.positions.size);
    for (uint32_t row = 0; row < batch.positions.size; ++row) add_sample(batch, row, each);
  }

  const std::vector<Tensor>& terms() const { return terms_; }
  const Losses& losses() const { return losses_; }

 private:
  void add_sample(const TrainingBatch& batch, uint32_t row, float each) {
    batch.positions.list_features({&row, 1}, features_);
    const std::span<const Action> legal = batch.positions.actions[row];
    const cell::Position position = pass_.board().read(features_[0]);
    pass_.trunk(position, weights_);
    pass_.heads(weights_, legal, logits_.data());

    losses_.policy +=
        each * differentiate_softmax({logits_.data(), legal.size()},
                                     &batch.policies[row * batch.positions.actions.stride], each);
    std::ranges::fill(summary_slope_, 0.0F);
    losses_.value +=
        each * outcome_head(value_, batch.values[row], each * value_weight_, summary_slope_.data());
    if (chances_) outcome_head(*chances_, batch.results[row], each, nullptr);
    const cell::Slopes slopes = {logits_.data(),
                                 summary_slope_.data(),
                                 &batch.owners[size_t{row} * grid_.squares],
                                 each * owner_weight_ / static_cast<float>(grid_.squares),
                                 mix_turned_.data(),
                                 slope_boards_.data(),
                                 slope_rows_.data()};
    kernels_->backward(grid_, position, weights_, pass_.board().actions(legal), pass_.activations(),
                       slopes, gradients_);
  }

  // Gives its divergence, and adds to the summary's slope if there is one.
  double outcome_head(const TorchLayer& head, MoverValue target, float factor, float* slope) {
    static constexpr std::array<uint16_t, 3> kEveryRow = {0, 1, 2};
    const Rows rows = {kEveryRow.data(), 3, 2 * grid_.channels};
    const auto* weight = (*parameters_)[head.weight].const_data_ptr<float>();
    std::array<float, 3> logits{};
    rows_->dot_rows(weight, rows, pass_.summary(),
                    (*parameters_)[head.bias].const_data_ptr<float>(), logits.data());
    const std::array targets = {target.win(), target.draw, target.loss()};
    const double divergence = differentiate_softmax(logits, targets.data(), factor);
    rows_->add_to_rows(terms_[head.weight].data_ptr<float>(), rows, logits.data(), pass_.summary());
    auto* bias = terms_[head.bias].data_ptr<float>();
    for (const float each : logits) *bias++ += each;
    if (slope != nullptr) rows_->sum_rows(weight, rows, logits.data(), slope, slope);
    return divergence;
  }

  const cell::FloatKernels* kernels_ = cell::current_kernels().floats;
  const RowKernels* rows_ = current_kernels().rows;
  std::vector<TensorSpec> specs_;
  const Weights* parameters_;
  float value_weight_;
  float owner_weight_;
  CellFloatPass pass_;
  cell::Grid grid_;
  TorchLayer value_;
  std::optional<TorchLayer> chances_;
  std::vector<Tensor> terms_;  // by parameter
  cell::Tensors weights_{};
  cell::Tensors gradients_{};  // the terms'
  Losses losses_;

  NumberLists features_;
  Buffer<float> logits_;
  Buffer<float> summary_slope_;
  Buffer<float> mix_turned_;
  Buffer<float> slope_boards_;
  Buffer<float> slope_rows_;
};

}  // namespace

std::unique_ptr<Gradients> cell_gradients(const Forward& forward, const Weights& parameters,
                                          const LearnerConfig& config) {
  return std::make_unique<GradientsByPart<CellPart>>(forward, parameters, config);
}

}  // namespace stonezero
