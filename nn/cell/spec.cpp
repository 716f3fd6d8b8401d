#include "nn/cell/spec.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "nn/cell/kernels.h"

namespace stonezero {

std::shared_ptr<const NetSpec> CellSpec::parse(std::string_view sizes) {
  constexpr int kMaxBlocks = 24;
  return std::make_shared<CellSpec>("cell", sizes, kMaxBlocks, cell::kSlab, cell::kMostChannels);
}

std::vector<LayerSpec> CellSpec::trunk_layers(const GameInfo& info) const {
  const int64_t c = channels;
  const int64_t numbers = info.features - (info.feature_planes * info.ranks * info.files);
  const int64_t inputs = ((kEdgeSets - 1) * info.stone_planes) + info.feature_planes + numbers;
  const float root = std::sqrt(static_cast<float>(channels));
  const auto layer = [](std::string_view name, std::vector<int64_t> weight,
                        std::vector<int64_t> bias, float range, double rate_share) {
    return LayerSpec{.name = std::string(name),
                     .weight = std::move(weight),
                     .bias = std::move(bias),
                     .initial_range = range,
                     .rate_share = rate_share};
  };
  // What starts at zero adds nothing until training has seen it. Adam moves each weight about as
  // far, so a layer that sums many positive inputs learns slowly, or its units would switch off.
  return {layer(kStem, {3, 3, codes(info), c}, {info.ranks, info.files, c}, 0.43F, 1.5),
          layer(kInputs, {inputs, c}, {}, 0, 1.5),
          layer(kGather, {blocks, cell::kSources, c}, {}, 0.45F, 2),
          layer(kMix, {blocks, c, c}, {blocks, c}, 0.87F / root, 0.5),
          layer(kPool, {blocks, c, c}, {}, 0, 0.4),
          layer(kSummary, {2 * c, 2 * c}, {2 * c}, 0.7F / root, 0.1),
          layer(kOwners, {1, c}, {1}, 0, 1)};
}

SquareLists CellSpec::square_lists(const GameInfo& info) const {
  constexpr std::array<std::array<int, 2>, 6> kWays = {
      {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {1, -1}, {-1, 1}}};
  const auto is_cell = [&](int file, int rank) {
    return file >= 0 && file < info.files && rank >= 0 && rank < info.ranks &&
           std::ranges::count(info.holes, (rank * info.files) + file) == 0;
  };
  const int squares = info.ranks * info.files;
  std::vector<std::vector<uint16_t>> neighbours(squares);
  for (int square = 0; square < squares; ++square) {
    const int file = square % info.files;
    const int rank = square / info.files;
    if (!is_cell(file, rank)) continue;
    for (const auto [right, up] : std::span(kWays).first(info.hexagonal ? 6 : 4)) {
      neighbours[square].push_back(
          is_cell(file + right, rank + up) ? square + right + (up * info.files) : squares);
    }
  }
  return {{"neighbours", neighbours}};
}

}  // namespace stonezero
