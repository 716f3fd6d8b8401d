#include "nn/resnet/spec.h"

#include "core/error.h"

namespace stonezero {
namespace {

constexpr int kMaxBlocks = 40;
constexpr int kMaxChannels = 384;
constexpr int kChannelStep = 16;
constexpr int kMaxPlanes = (1 << 16) / ResNetSpec::kTaps;  // the stem's rows have 16-bit numbers
constexpr float kQuiet = 0.1F;                             // a block starts out near the identity

}  // namespace

std::shared_ptr<const NetSpec> ResNetSpec::parse(std::string_view sizes) {
  return std::make_shared<ResNetSpec>("resnet", sizes, kMaxBlocks, kChannelStep, kMaxChannels);
}

std::vector<ResNetSpec::BlockNames> ResNetSpec::block_names() const {
  std::vector<BlockNames> names;
  names.reserve(blocks);
  for (int block = 0; block < blocks; ++block) {
    const std::string prefix = formatted("blocks.{}.", block);
    names.push_back({prefix + "conv0", prefix + "conv1", prefix + "pool"});
  }
  return names;
}

std::vector<LayerSpec> ResNetSpec::trunk_layers(const GameInfo& info) const {
  if (info.feature_planes < 1 || info.feature_planes > kMaxPlanes) {
    throw InputError("a residual net takes 1 to {} planes of features, and {} has {}", kMaxPlanes,
                     info.name, info.feature_planes);
  }
  const int64_t c = channels;
  const float range = he_range(kTaps * channels);
  std::vector<LayerSpec> layers = {
      // A square has about one feature.
      {std::string(kStem),
       {3, 3, info.feature_planes, c},
       {info.ranks, info.files, c},
       he_range(kTaps)},
      {std::string(kContext), {info.features, c}, {c}, kQuiet * kSparseRange}};
  for (const BlockNames& block : block_names()) {
    layers.push_back({block.first, {3, 3, c, c}, {c}, range, /*normalized=*/true});
    layers.push_back({block.second, {3, 3, c, c}, {c}, kQuiet * range, /*normalized=*/true});
    layers.push_back({block.pool, {2 * c, c}, {c}, kQuiet * range});
  }
  layers.push_back({std::string(kSummary), {2 * c, c}, {c}, he_range(2 * channels)});
  return layers;
}

}  // namespace stonezero
