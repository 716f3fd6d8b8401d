#include "nn/cell/integer_trunk.h"

#include <algorithm>
#include <cmath>

#include "nn/cell/spec.h"

namespace stonezero {
namespace {

constexpr float kMostShort = 32'767;
constexpr float kMostSum = 32'700;  // of weights' sizes, which leaves room for their rounding
constexpr int kMostMixBits = 12;    // leaves room in 32 bits for a bias of 64

int16_t rounded(float x) {
  return static_cast<int16_t>(std::lround(std::clamp(x, -kMostShort, kMostShort)));
}

Buffer<int16_t> for_the_stem(const Buffer<float>& weights) {
  Buffer<int16_t> shorts(weights.size());
  std::ranges::transform(weights, shorts.begin(),
                         [](float x) { return rounded(x * (1 << cell::kStemBits)); });
  return shorts;
}

}  // namespace

CellIntegerTrunk::CellIntegerTrunk(const Net& net, const cell::Grid& grid)
    : stem_(for_the_stem(net.tensor(CellSpec::kStem, "weight"))),
      stem_bias_(for_the_stem(net.tensor(CellSpec::kStem, "bias"))),
      inputs_(for_the_stem(net.tensor(CellSpec::kInputs, "weight"))),
      gather_(net.tensor(CellSpec::kGather, "weight").size()),
      mix_(net.tensor(CellSpec::kMix, "weight").size()),
      board_(static_cast<size_t>(grid.places) * grid.channels),
      gathered_(static_cast<size_t>(grid.tiled_squares) * grid.channels),
      groups_(static_cast<size_t>(grid.group_rows) * grid.channels) {
  for (int block = 0; block < grid.blocks; ++block) quantize_block(net, block, grid.channels);
}

void CellIntegerTrunk::quantize_block(const Net& net, size_t block, size_t channels) {
  const size_t sources = block * cell::kSources * channels;
  const size_t square = block * channels * channels;
  const float* gather = &net.tensor(CellSpec::kGather, "weight")[sources];
  const float* mix = &net.tensor(CellSpec::kMix, "weight")[square];
  std::vector<float> scaled(mix, mix + (channels * channels));
  std::vector<float> sums(channels, 1e-9F);  // by output
  for (size_t input = 0; input < channels; ++input) {
    float size = 1e-9F;
    for (size_t i = input; i < cell::kSources * channels; i += channels)
      size += std::abs(gather[i]);
    for (size_t i = input; i < cell::kSources * channels; i += channels) {
      gather_[sources + i] = rounded(gather[i] * kMostSum / size);
    }
    for (size_t output = 0; output < channels; ++output) {
      sums[output] += std::abs(scaled[(input * channels) + output] *= size * (1 << 15) / kMostSum);
    }
  }
  const int bits = std::clamp(std::ilogb(kMostSum / std::ranges::max(sums)), 0, kMostMixBits);
  mix_bits_.push_back(bits);
  for (size_t input = 0; input < channels; ++input) {
    for (size_t output = 0; output < channels; ++output) {
      mix_[square + (input / 2 * 2 * channels) + (2 * output) + (input % 2)] =
          rounded(std::ldexp(scaled[(input * channels) + output], bits));
    }
  }
}

void CellIntegerTrunk::run(const cell::Grid& grid, const cell::Position& position,
                           const cell::Tensors& weights, float* board) {
  kernel_(grid, position, weights,
          {stem_.data(), stem_bias_.data(), inputs_.data(), gather_.data(), mix_.data(),
           mix_bits_.data()},
          {board_.data(), gathered_.data(), groups_.data()}, board);
}

}  // namespace stonezero
