// An MLP's backward pass, written out. Its first layer and its heads are tables, of which a sample
// touches few rows. Autograd would give each thread a dense copy of their gradients to clear and to
// sum, and that, with its own overhead, costs more than a small part's arithmetic.
//
// So there are two stages. Threads first take parts of the batch, through the net and back to each
// table's vectors. Then they take blocks of the tables' columns, over all the parts.
#include "nn/mlp/torch/gradients.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "nn/kernels/kernels.h"
#include "nn/mlp/pattern_gradients.h"
#include "nn/mlp/spec.h"

namespace stonezero {
namespace {

constexpr int kLeastColumns = 32;  // in a block: two cache lines
constexpr std::array<uint16_t, kMostSeats> kOutputs = {0, 1, 2, 3, 4, 5};

// The rows of a contiguous float tensor, which must outlive this.
class Matrix {
 public:
  explicit Matrix(const Tensor& tensor)
      : data_(tensor.data_ptr<float>()), width_(static_cast<int>(tensor.size(-1))) {}

  float* operator[](size_t row) const { return data_ + (row * width_); }
  int width() const { return width_; }
  Rows rows(std::span<const uint16_t> list) const {
    return {list.data(), static_cast<int>(list.size()), width_};
  }

 private:
  float* data_;
  int width_;
};

// A table's gradient from one part: for each sample, each listed row gets the sample's vector,
// times the list's scale if it has any.
struct RowUpdates {
  std::vector<std::span<const uint16_t>> lists;
  std::vector<float> scales;  // list after list
  Tensor vectors;             // (samples, the table's width)
};

enum Table : uint8_t { kFirst, kPolicy, kValue, kChances, kMostTables };

struct MlpPart {
  NumberLists features{0, 0};
  std::array<RowUpdates, kMostTables> updates;
  std::vector<Tensor> gradients;  // by parameter; a table's weights have none
  Losses losses;
};

class MlpGradients final : public Gradients {
 public:
  MlpGradients(const NetShape& shape, const Weights& parameters, const LearnerConfig& config)
      : weights_(&parameters),
        max_features_(shape.info.max_features),
        value_weight_(config.value_weight) {
    const std::vector<TensorSpec> specs = shape.tensors(NetForm::kTraining);
    tables_ = {{specs, MlpSpec::layer_name(0)}, {specs, kPolicyHead}, {specs, kValueHead}};
    if (shape.has_chances_head()) tables_.emplace_back(specs, kChancesHead);
    for (size_t layer = 1; layer < shape.spec_as<MlpSpec>().widths.size(); ++layer) {
      dense_.emplace_back(specs, MlpSpec::layer_name(layer));
    }
    for (const TorchLayer& table : tables_) {
      table_gradients_.push_back(torch::empty_like(parameters[table.weight]));
    }
    for (const Patterns& each : shape.spec_as<MlpSpec>().patterns(shape.info)) {
      const size_t index = find_tensor(specs, each.name(), "weight");
      const Matrix table(parameters[index]);
      patterns_.try_emplace(index, each, table[0], table.width());
    }
  }

  Terms compute(std::span<const TrainingBatch> batches, ThreadPool& pool) override {
    parts_.resize(batches.size());
    const double share = 1 / static_cast<double>(batches.size());
    const size_t samples = batches[0].positions.size;
    for (auto& [index, table] : patterns_) table.resize(batches.size() * samples);
    pool.run(static_cast<int>(batches.size()), [&](int part) {
      with_torch([&] { differentiate(batches[part], part * samples, share, parts_[part]); });
    });
    cut_into_blocks(pool.threads());
    pool.run(static_cast<int>(blocks_.size()),
             [&](int block) { with_torch([&] { accumulate(blocks_[block]); }); });

    Terms terms(weights_->size());
    for (size_t i = 0; i < terms.size(); ++i) {
      for (const MlpPart& part : parts_) terms[i].push_back(part.gradients[i]);
    }
    for (int table = 0; table < std::ssize(tables_); ++table) {
      terms[tables_[table].weight] = {table_gradients_[table]};
    }
    for (const auto& [index, table] : patterns_) terms[index].clear();
    return terms;
  }

  void update_rows(size_t parameter, const RowOptimizer& optimizer, int share,
                   int shares) const override {
    constexpr size_t kRowsAhead = 2;
    const PatternGradients& table = patterns_.at(parameter);
    const PatternGradients::Touched touched = table.touched(share, shares);
    Buffer<float> gradient(weight(parameter).size(1));
    for (size_t i = 0; i < touched.rows.size(); ++i) {
      if (i + kRowsAhead < touched.rows.size()) optimizer.prefetch(touched.rows[i + kRowsAhead]);
      table.sum(touched, i, gradient.data());
      optimizer.update(touched.rows[i], gradient.data());
    }
  }

  Losses losses() const override {
    Losses sum;
    for (const MlpPart& part : parts_) sum += part.losses;
    return sum;
  }

 private:
  struct Block {
    int table;
    int first_column;
    int columns;
    Buffer<float> sums;  // (the table's rows, columns), unless the block is the whole table
  };

  const Tensor& weight(size_t index) const { return (*weights_)[index]; }

  // The part's samples are those of the whole batch from `start` on.
  void differentiate(const TrainingBatch& batch, size_t start, double share, MlpPart& part) {
    const PositionBatch& positions = batch.positions;
    const size_t samples = positions.size;
    if (part.features.counts.size() < samples) part.features = NumberLists(max_features_, samples);
    positions.list_features(positions.all_rows(), part.features);
    auto& [first, policy, value, chances] = part.updates;
    first.lists.clear();
    policy.lists.clear();
    const size_t outputs = weight(tables_[kValue].bias).numel();
    value.lists.assign(samples, std::span(kOutputs).first(outputs));
    std::vector<float> values(samples * outputs);
    std::vector<float> policies;
    for (size_t i = 0; i < samples; ++i) {
      first.lists.push_back(part.features[i]);
      batch.value_targets(i, &values[i * outputs]);
      policy.lists.push_back(positions.actions[i]);
      const float* target = &batch.policies[i * positions.actions.stride];
      policies.insert(policies.end(), target, target + positions.actions.counts[i]);
    }

    std::vector<Tensor> hidden = {first_layer(first.lists, start)};  // each after its ReLU
    for (const TorchLayer& layer : dense_) {
      hidden.push_back(layer.dense(*weights_, hidden.back()).relu_());
    }

    part.gradients.resize(weights_->size());
    policy.vectors = value.vectors = hidden.back();
    Tensor slope = torch::zeros_like(hidden.back());  // the loss's, by the layer in hand
    const double each = share / static_cast<double>(samples);
    part.losses = {each * head(kPolicy, policies, each, part, slope),
                   each * (outputs == 1 ? score_head(values, each * value_weight_, part, slope)
                                        : head(kValue, values, each * value_weight_, part, slope))};
    if (tables_.size() > kChances) {
      chances.lists = value.lists;
      chances.vectors = hidden.back();
      for (size_t i = 0; i < samples; ++i)
        TrainingBatch::outcome_targets(batch.results[i], &values[i * outputs]);
      head(kChances, values, each, part, {});
    }
    for (size_t layer = dense_.size();; --layer) {
      at::threshold_backward_out(slope, slope, hidden[layer], 0);
      if (layer == 0) break;
      const TorchLayer& dense = dense_[layer - 1];
      part.gradients[dense.weight] = torch::mm(hidden[layer - 1].t(), slope);
      part.gradients[dense.bias] = slope.sum(0);
      slope = torch::mm(slope, weight(dense.weight).t());
    }
    part.gradients[tables_[kFirst].bias] = slope.sum(0);
    first.vectors = slope;
    const Matrix slopes(slope);
    for (auto& [index, table] : patterns_) {
      for (size_t i = 0; i < samples; ++i) table.set_slope(start + i, slopes[i]);
    }
  }

  Tensor first_layer(std::span<const std::span<const uint16_t>> features, size_t start) {
    const Matrix table(weight(tables_[kFirst].weight));
    const auto* bias = weight(tables_[kFirst].bias).const_data_ptr<float>();
    Tensor sums = torch::empty({std::ssize(features), table.width()});
    const Matrix out(sums);
    for (size_t i = 0; i < features.size(); ++i) {
      kernels_->sum_rows(table[0], table.rows(features[i]), nullptr, bias, out[i]);
      for (auto& [index, patterns] : patterns_) patterns.add(start + i, features[i], out[i]);
      kernels_->rectify(out[i], table.width());
    }
    return sums;
  }

  // A softmax over the listed rows of a head. Returns the sum of its divergences from the targets.
  // The gradient of that sum, times `factor`, goes to the part and to `hidden_slope`, if any.
  double head(Table which, std::span<const float> targets, double factor, MlpPart& part,
              const Tensor& hidden_slope) const {
    RowUpdates& updates = part.updates[which];
    const Matrix table(weight(tables_[which].weight));
    const Tensor& bias = weight(tables_[which].bias);
    const auto* biases = bias.const_data_ptr<float>();
    const Matrix hidden(updates.vectors);
    updates.scales.resize(targets.size());

    float* logits = updates.scales.data();
    for (size_t i = 0; i < updates.lists.size(); ++i) {
      const std::span row(logits, updates.lists[i].size());
      if (row.empty()) continue;  // an outcome is due
      kernels_->dot_rows(table[0], table.rows(updates.lists[i]), hidden[i], biases, logits);
      const float top = std::ranges::max(row);
      for (float& logit : row) logit -= top;
      logits += row.size();
    }
    const Tensor all_odds = torch::from_blob(updates.scales.data(), {std::ssize(targets)}).exp();

    auto* bias_slope =
        (part.gradients[tables_[which].bias] = torch::zeros_like(bias)).data_ptr<float>();
    float* slope = hidden_slope.defined() ? hidden_slope.data_ptr<float>() : nullptr;
    double divergence = 0;
    size_t first = 0;
    for (size_t i = 0; i < updates.lists.size(); ++i) {
      const std::span<const uint16_t> list = updates.lists[i];
      if (list.empty()) continue;
      const float* odds = all_odds.const_data_ptr<float>() + first;
      const float* target = &targets[first];
      float* scales = &updates.scales[first];  // the logits, until each is replaced
      const float total = std::reduce(odds, odds + list.size());
      const float mass = std::reduce(target, target + list.size());
      divergence += mass * std::log(total);
      const float to_chance = mass / total;
      for (size_t k = 0; k < list.size(); ++k) {
        if (target[k] != 0) divergence += target[k] * (std::log(target[k]) - scales[k]);
        scales[k] = static_cast<float>(factor) * ((odds[k] * to_chance) - target[k]);
        bias_slope[list[k]] += scales[k];
      }
      first += list.size();
      if (slope == nullptr) continue;
      float* own = slope + (i * table.width());
      kernels_->sum_rows(table[0], table.rows(list), scales, own, own);
    }
    return divergence;
  }

  // The same for a solo game's value.
  double score_head(std::span<const float> targets, double factor, MlpPart& part,
                    const Tensor& hidden_slope) const {
    RowUpdates& updates = part.updates[kValue];
    const TorchLayer& layer = tables_[kValue];
    Tensor slopes = layer.head(*weights_, updates.vectors);
    const std::span outputs(slopes.data_ptr<float>(), targets.size());
    double loss = 0;
    for (size_t i = 0; i < targets.size(); ++i) {
      loss += score_loss(outputs[i], targets[i]);
      outputs[i] = static_cast<float>(factor) * score_slope(outputs[i], targets[i]);
    }
    updates.scales.assign(outputs.begin(), outputs.end());
    part.gradients[layer.bias] = slopes.sum(0);
    hidden_slope.addmm_(slopes, weight(layer.weight));
    return loss;
  }

  // An element's terms are added in the same order however the columns are cut.
  void cut_into_blocks(int threads) {
    if (std::exchange(block_threads_, threads) == threads) return;
    blocks_.clear();
    for (int table = 0; table < std::ssize(tables_); ++table) {
      const Tensor& gradient = table_gradients_[table];
      const auto width = static_cast<int>(gradient.size(1));
      const int most = (width + (threads * kLeastColumns) - 1) / (threads * kLeastColumns);
      for (int first = 0; first < width; first += most * kLeastColumns) {
        const int columns = std::min(most * kLeastColumns, width - first);
        const int64_t size = columns < width ? gradient.size(0) * columns : 0;
        blocks_.push_back({table, first, columns, Buffer<float>(size)});
      }
    }
  }

  void accumulate(Block& block) const {
    const Matrix gradient(table_gradients_[block.table]);
    const auto rows = static_cast<size_t>(table_gradients_[block.table].size(0));
    const bool whole = block.columns == gradient.width();
    float* sums = whole ? gradient[0] : block.sums.data();
    std::fill_n(sums, rows * block.columns, 0.0F);
    for (const MlpPart& part : parts_) {
      const RowUpdates& updates = part.updates[block.table];
      const Matrix vectors(updates.vectors);
      const float* scales = updates.scales.empty() ? nullptr : updates.scales.data();
      for (size_t i = 0; i < updates.lists.size(); ++i) {
        const std::span<const uint16_t> list = updates.lists[i];
        if (i + kAhead < updates.lists.size()) {
          const float* later = vectors[i + kAhead] + block.first_column;
          __builtin_prefetch(later);
          __builtin_prefetch(later + (kLeastColumns / 2));
        }
        kernels_->add_to_rows(sums, {list.data(), static_cast<int>(list.size()), block.columns},
                              scales, vectors[i] + block.first_column);
        if (scales != nullptr) scales += list.size();
      }
    }
    for (size_t row = 0; !whole && row < rows; ++row) {
      std::copy_n(sums + (row * block.columns), block.columns, gradient[row] + block.first_column);
    }
  }

  static constexpr size_t kAhead = 4;  // samples; their vectors are in other cores' caches

  const RowKernels* kernels_ = current_kernels().rows;
  const Weights* weights_;
  int max_features_;
  double value_weight_;
  std::vector<TorchLayer> tables_;  // by Table
  std::vector<TorchLayer> dense_;
  std::map<size_t, PatternGradients> patterns_;  // by parameter
  std::vector<Tensor> table_gradients_;
  std::vector<MlpPart> parts_;
  std::vector<Block> blocks_;
  int block_threads_ = 0;
};

}  // namespace

std::unique_ptr<Gradients> mlp_gradients(const Forward& forward, const Weights& parameters,
                                         const LearnerConfig& config) {
  return std::make_unique<MlpGradients>(forward.shape(), parameters, config);
}

}  // namespace stonezero
