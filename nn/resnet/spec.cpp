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
  const auto [blocks, channels] = parse_product(sizes, 0);
  if (blocks < 1 || blocks > kMaxBlocks || channels < 1 || channels > kMaxChannels ||
      channels % kChannelStep != 0) {
    throw InputError(
        "write resnet:BLOCKSxCHANNELS, with 1 to {} blocks, and channels a multiple of {}, up to "
        "{}",
        kMaxBlocks, kChannelStep, kMaxChannels);
  }
  auto spec = std::make_shared<ResNetSpec>();
  spec->blocks = static_cast<int>(blocks);
  spec->channels = static_cast<int>(channels);
  return spec;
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

std::string ResNetSpec::sizes_text() const { return formatted("{}x{}", blocks, channels); }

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

size_t ResNetSpec::activations(const GameInfo& info) const {
  return ((size_t{2} * blocks) + 1) * info.ranks * info.files * channels;
}

}  // namespace stonezero
