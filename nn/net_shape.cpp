#include "nn/net_shape.h"

#include <algorithm>

#include "core/error.h"

namespace stonezero {
namespace {

constexpr float kHeadRange = 0.01F;  // play starts out nearly uniform
constexpr size_t kMegabyte = 1 << 20;

const NetFamily& family_of(std::string_view spelling) {
  std::vector<std::string_view> examples;
  for (const NetFamily* family : net_families()) {
    if (spelling.starts_with(formatted("{}:", family->name))) return *family;
    examples.push_back(family->examples);
  }
  throw InputError("write it as {}", join(examples, " or "));
}

void check_size(const NetShape& shape) {
  const size_t bytes = shape.parameters() * sizeof(float);
  if (bytes + kMegabyte <= kMaxModelBytes) return;  // a file's header takes less than that
  throw InputError(
      "with the {} features and {} actions of {} it has {} parameters, which take {} MB, and a "
      "model file holds less than {} MB",
      shape.info.features, shape.info.actions, shape.info.name, shape.parameters(),
      (bytes / kMegabyte) + 1, kMaxModelBytes / kMegabyte);
}

}  // namespace

size_t TensorSpec::size() const {
  size_t total = 1;
  for (const int64_t extent : shape) total *= extent;
  return total;
}

size_t find_tensor(std::span<const TensorSpec> specs, std::string_view layer,
                   std::string_view part) {
  const std::string name = formatted("{}.{}", layer, part);
  const auto found = std::ranges::find(specs, name, &TensorSpec::name);
  if (found == specs.end()) throw RunError("the net has no tensor {}", name);
  return found - specs.begin();
}

NetShape NetShape::parse(std::string_view text, const GameInfo& info) {
  const std::string spelling = lower(trim(text));
  try {
    const NetFamily& family = family_of(spelling);
    if (family.duels_only && !info.is_duel()) {
      throw InputError("a {} net is for two players and no chance; use an mlp or a resnet",
                       family.name);
    }
    NetShape shape = {&family,
                      family.parse(spelling.substr(family.name.size() + 1)),
                      {{kPolicyHead, info.actions}, {kValueHead, value_outputs(info)}},
                      info};
    shape = shape.with_chances_head(info.draws_have_margins);
    check_size(shape);
    return shape;
  } catch (const InputError& error) {
    throw InputError("bad net {}: {}", quote(text), error.what());
  }
}

std::string NetShape::text() const { return formatted("{}:{}", family->name, spec->sizes_text()); }

NetShape NetShape::with_chances_head(bool wanted) const {
  NetShape shape = *this;
  if (has_chances_head()) shape.heads.pop_back();
  if (wanted) shape.heads.push_back({kChancesHead, 3});
  return shape;
}

ChanceSource NetShape::chances() const {
  if (has_chances_head()) return ChanceSource::kHead;
  return info.draws_have_margins ? ChanceSource::kNone : ChanceSource::kValue;
}

std::vector<LayerSpec> NetShape::layers(NetForm form) const {
  std::vector<LayerSpec> list = spec->trunk_layers(info);
  for (const Head& head : heads) {
    if (!head.exported && form == NetForm::kExported) continue;
    const int rows = head.name == kPolicyHead ? spec->policy_rows(info) : head.size;
    list.push_back({std::string(head.name), {rows, spec->head_inputs()}, {head.size}, kHeadRange});
  }
  return list;
}

std::vector<TensorSpec> NetShape::tensors(NetForm form) const {
  std::vector<TensorSpec> list;
  for (const LayerSpec& layer : layers(form)) {
    list.push_back({layer.name + ".weight", layer.weight, layer.rate_share});
    if (layer.sparse) {
      if (form == NetForm::kMoments) list.back().shape.pop_back();
      continue;
    }
    if (!layer.bias.empty()) list.push_back({layer.name + ".bias", layer.bias, layer.rate_share});
    if (layer.normalized && form != NetForm::kExported) {
      list.push_back({layer.name + ".scale", {layer.weight.back()}, layer.rate_share});
    }
  }
  return list;
}

size_t NetShape::parameters() const {
  size_t total = 0;
  for (const TensorSpec& tensor : tensors(NetForm::kExported)) total += tensor.size();
  return total;
}

}  // namespace stonezero
