#include "nn/cpu/resnet.h"

#include <array>
#include <numeric>

namespace stonezero {
namespace {

constexpr int kTaps = 9;

int tiles_along(int lines) { return (lines + 1) / 2; }

std::array<float, 4> winograd_line(float a, float b, float c) {
  return {a, (a + b + c) / 2, (a - b + c) / 2, c};
}

// (3, 3, channels, channels) becomes (4, 4, channels, channels).
Buffer<float> winograd_weights(const float* weights, size_t channels) {
  const size_t pairs = channels * channels;
  Buffer<float> out(16 * pairs);
  for (size_t pair = 0; pair < pairs; ++pair) {
    const auto line = [&](size_t rank) {
      const float* first = weights + (3 * rank * pairs) + pair;
      return winograd_line(first[0], first[pairs], first[2 * pairs]);
    };
    const std::array lines = {line(0), line(1), line(2)};
    for (size_t file = 0; file < 4; ++file) {
      const auto column = winograd_line(lines[0][file], lines[1][file], lines[2][file]);
      for (size_t rank = 0; rank < 4; ++rank)
        out[(((4 * rank) + file) * pairs) + pair] = column[rank];
    }
  }
  return out;
}

size_t frame_size(Grid grid) {
  return size_t{2} * (tiles_along(grid.ranks) + 1) * grid.rank_stride;
}

}  // namespace

Grid grid_of(const NetShape& shape) {
  const GameInfo& info = shape.info;
  const int tiles = tiles_along(info.ranks) * tiles_along(info.files);
  return {info.ranks, info.files, shape.channels,
          2 * (tiles_along(info.files) + 1) * shape.channels, (tiles + 3) / 4 * 4};
}

ResNetEvaluator::ResNetEvaluator(const Net& net, bool integers)
    : net_(net.in_form(NetForm::kExported)),
      heads_(net_),
      grid_(grid_of(net.shape)),
      sites_(action_sites(net.shape.info)),
      spreads_(net.shape.info.features),
      all_rows_(size_t{2} * grid_.channels),
      features_(net.shape.info.max_features, 1),
      stem_rows_(size_t{kTaps} * net.shape.squares() * net.shape.info.feature_planes),
      stem_counts_(net.shape.squares()),
      trunk_(frame_size(grid_)),
      branch_(trunk_.size()),
      scratch_(size_t{17} * grid_.padded_tiles * grid_.channels),
      bytes_(trunk_.size()),
      pooled_(all_rows_.size()),
      vector_(grid_.channels) {
  const NetShape& shape = net_.shape;
  for (size_t conv = 0; conv < shape.convs(); ++conv) {
    Buffer<float>& weights = net_.tensors[2 * NetShape::conv_layer(conv)];
    if (integers)
      byte_weights_.emplace_back(weights.data(), kTaps * shape.channels, shape.channels);
    weights = integers ? Buffer<float>() : winograd_weights(weights.data(), shape.channels);
  }
  for (int block = 0; block < shape.blocks; ++block) {  // one bias does for the two layers
    const size_t pool = NetShape::pool_layer(block);
    Buffer<float>& bias = net_.tensors[(2 * pool) + 1];
    for (size_t i = 0; i < bias.size(); ++i) bias[i] += net_.bias(pool - 1)[i];
  }
  std::iota(all_rows_.begin(), all_rows_.end(), 0);

  const int planes = shape.info.feature_planes;
  for (int feature = 0; feature < planes * shape.squares(); ++feature) {
    const int square = feature % shape.squares();
    for (int tap = 0; tap < kTaps; ++tap) {
      const int rank = (square / grid_.files) + 1 - (tap / 3);
      const int file = (square % grid_.files) + 1 - (tap % 3);
      if (rank < 0 || rank >= grid_.ranks || file < 0 || file >= grid_.files) continue;
      spreads_[feature].emplace_back((rank * grid_.files) + file,
                                     (tap * planes) + (feature / shape.squares()));
    }
  }
}

void ResNetEvaluator::evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                               Evaluations& out) {
  const NetShape& shape = net_.shape;
  for (const uint32_t row : rows) {
    batch.list_features({&row, 1}, features_);
    run_stem(features_[0]);
    for (int block = 0; block < shape.blocks; ++block) run_block(block);

    float* logit = out.logits(row);
    for (const Action action : batch.actions[row]) {
      const ActionSite site = sites_[action];
      const float* weights = heads_.policy_weight() + (ptrdiff_t{site.kind} * shape.channels);
      kernels_.rows->dot_rows(weights, {all_rows_.data(), 1, shape.channels}, trunk_at(site.square),
                              heads_.policy_bias() + action, logit++);
    }
    pool_into(trunk_, shape.summary_layer());
    kernels_.rows->rectify(vector_.data(), shape.channels);
    heads_.finish(vector_.data(), 0, batch, {&row, 1}, out);
  }
}

// The inputs are sparse, so a square sums one row for each feature that is on around it.
void ResNetEvaluator::run_stem(std::span<const Feature> features) {
  const int channels = grid_.channels;
  const size_t most_rows = stem_rows_.size() / stem_counts_.size();
  std::ranges::fill(stem_counts_, 0);
  for (const Feature feature : features) {
    for (const auto& [square, row] : spreads_[feature]) {
      stem_rows_[(square * most_rows) + stem_counts_[square]++] = row;
    }
  }
  const RowKernels& kernels = *kernels_.rows;
  kernels.sum_rows(net_.weight(NetShape::kContextLayer),
                   {features.data(), static_cast<int>(features.size()), channels}, nullptr,
                   net_.bias(NetShape::kContextLayer), vector_.data());
  const float* bias = net_.bias(NetShape::kStemLayer);
  for (int square = 0; square < net_.shape.squares(); ++square, bias += channels) {
    float* x = trunk_at(square);
    kernels.sum_rows(bias, {all_rows_.data(), 1, channels}, nullptr, vector_.data(), x);
    kernels.sum_rows(net_.weight(NetShape::kStemLayer),
                     {&stem_rows_[square * most_rows], stem_counts_[square], channels}, nullptr, x,
                     x);
  }
  kernels.rectify(trunk_.data(), static_cast<int>(trunk_.size()));
}

void ResNetEvaluator::run_block(size_t block) {
  convolve(2 * block, trunk_, net_.bias(NetShape::conv_layer(2 * block)), nullptr, branch_);
  pool_into(branch_, NetShape::pool_layer(block));
  convolve((2 * block) + 1, branch_, vector_.data(), trunk_.data(), trunk_);
}

void ResNetEvaluator::convolve(size_t conv, const Buffer<float>& x, const float* bias,
                               const float* skip, Buffer<float>& out) {
  if (byte_weights_.empty()) {
    kernels_.conv->convolve(grid_, x.data(), net_.weight(NetShape::conv_layer(conv)), bias, skip,
                            scratch_.data(), out.data());
    return;
  }
  const int first = grid_.rank_stride;
  const float step = kernels_.integer->quantize(&x[first], grid_.ranks * first, &bytes_[first]);
  kernels_.integer->convolve(grid_, bytes_.data(), step, byte_weights_[conv].with(bias), skip,
                             out.data());
}

void ResNetEvaluator::pool_into(const Buffer<float>& x, size_t layer) {
  kernels_.conv->pool(grid_, x.data(), pooled_.data());
  kernels_.rows->sum_rows(net_.weight(layer),
                          {all_rows_.data(), 2 * grid_.channels, grid_.channels}, pooled_.data(),
                          net_.bias(layer), vector_.data());
}

float* ResNetEvaluator::trunk_at(int square) {
  return &trunk_[((1 + (square / grid_.files)) * grid_.rank_stride) +
                 ((1 + (square % grid_.files)) * grid_.channels)];
}

}  // namespace stonezero
