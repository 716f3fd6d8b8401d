#include "nn/resnet/evaluator.h"

#include <array>
#include <numeric>

#include "nn/resnet/spec.h"

namespace stonezero {
namespace {

constexpr int kTaps = ResNetSpec::kTaps;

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
  const int channels = shape.spec_as<ResNetSpec>().channels;
  return {info.ranks, info.files, channels, 2 * (tiles_along(info.files) + 1) * channels,
          (tiles + 3) / 4 * 4};
}

ResNetEvaluator::ResNetEvaluator(const Net& net, bool integers)
    : stem_(net.copy_layer(ResNetSpec::kStem)),
      context_(net.copy_layer(ResNetSpec::kContext)),
      summary_(net.copy_layer(ResNetSpec::kSummary)),
      heads_(net),
      grid_(grid_of(net.shape)),
      sites_(net.shape.info.action_sites),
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
  const NetShape& shape = net.shape;
  const auto convolution = [&](const std::string& layer) -> Convolution {
    const float* weights = net.tensor(layer, "weight").data();
    if (!integers) return {std::nullopt, winograd_weights(weights, grid_.channels)};
    return {ByteWeights(weights, kTaps * grid_.channels, grid_.channels), Buffer<float>()};
  };
  for (const ResNetSpec::BlockNames& names : shape.spec_as<ResNetSpec>().block_names()) {
    LayerWeights pool = net.copy_layer(names.pool);
    std::ranges::transform(pool.bias, net.tensor(names.second, "bias"), pool.bias.begin(),
                           std::plus());
    blocks_.push_back({convolution(names.first), net.tensor(names.first, "bias").clone(),
                       std::move(pool), convolution(names.second)});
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
  const int channels = grid_.channels;
  for (const uint32_t row : rows) {
    batch.list_features({&row, 1}, features_);
    run_stem(features_[0]);
    for (const Block& block : blocks_) run_block(block);

    float* logit = out.logits(row);
    for (const Action action : batch.actions[row]) {
      const ActionSite site = sites_[action];
      const float* weights = heads_.policy_weight() + (ptrdiff_t{site.kind} * channels);
      kernels_.rows->dot_rows(weights, {all_rows_.data(), 1, channels}, trunk_at(site.square),
                              heads_.policy_bias() + action, logit++);
    }
    pool_into(trunk_, summary_);
    kernels_.rows->rectify(vector_.data(), channels);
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
  kernels.sum_rows(context_.weight.data(),
                   {features.data(), static_cast<int>(features.size()), channels}, nullptr,
                   context_.bias.data(), vector_.data());
  const float* bias = stem_.bias.data();
  for (int square = 0; square < grid_.ranks * grid_.files; ++square, bias += channels) {
    float* x = trunk_at(square);
    kernels.sum_rows(bias, {all_rows_.data(), 1, channels}, nullptr, vector_.data(), x);
    kernels.sum_rows(stem_.weight.data(),
                     {&stem_rows_[square * most_rows], stem_counts_[square], channels}, nullptr, x,
                     x);
  }
  kernels.rectify(trunk_.data(), static_cast<int>(trunk_.size()));
}

void ResNetEvaluator::run_block(const Block& block) {
  convolve(block.first, trunk_, block.first_bias.data(), nullptr, branch_);
  pool_into(branch_, block.pool);
  convolve(block.second, branch_, vector_.data(), trunk_.data(), trunk_);
}

void ResNetEvaluator::convolve(const Convolution& conv, const Buffer<float>& x, const float* bias,
                               const float* skip, Buffer<float>& out) {
  if (!conv.bytes) {
    kernels_.conv->convolve(grid_, x.data(), conv.winograd.data(), bias, skip, scratch_.data(),
                            out.data());
    return;
  }
  const int first = grid_.rank_stride;
  const float step = kernels_.integer->quantize(&x[first], grid_.ranks * first, &bytes_[first]);
  kernels_.integer->convolve(grid_, bytes_.data(), step, conv.bytes->with(bias), skip, out.data());
}

void ResNetEvaluator::pool_into(const Buffer<float>& x, const LayerWeights& layer) {
  kernels_.conv->pool(grid_, x.data(), pooled_.data());
  kernels_.rows->sum_rows(layer.weight.data(),
                          {all_rows_.data(), 2 * grid_.channels, grid_.channels}, pooled_.data(),
                          layer.bias.data(), vector_.data());
}

float* ResNetEvaluator::trunk_at(int square) {
  return &trunk_[((1 + (square / grid_.files)) * grid_.rank_stride) +
                 ((1 + (square % grid_.files)) * grid_.channels)];
}

}  // namespace stonezero
