// A net's description: a family's trunk and a list of heads, sized for one game. Every forward pass
// is built from it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "env/types.h"
#include "nn/net_family.h"
#include "nn/value_head.h"

namespace stonezero {

constexpr size_t kMaxModelBytes = size_t{1} << 30;

enum class NetForm : uint8_t {
  kExported,  // weight normalization is folded in, and heads that only train are left out
  kTraining,
  kMoments,  // the optimizer's: as in training, but a sparse table has one number for each row
};

// A linear layer on the trunk's output.
struct Head {
  std::string_view name;
  int size;
  bool exported = true;
};

// A logit for each action, which each family reads from its trunk in its own way. Every other head
// reads the vector that stands for the whole position.
constexpr std::string_view kPolicyHead = "policy";
constexpr std::string_view kValueHead = "value";  // see value_head.h
// The same under the real rules, in a game whose value may count a draw's margin as part of a win.
// No search reads it, and it passes no gradient to the trunk, so it costs no strength.
constexpr std::string_view kChancesHead = "chances";

struct TensorSpec {
  std::string name;
  std::vector<int64_t> shape;
  double rate_share = 1;  // as in its layer

  size_t size() const;
  bool operator==(const TensorSpec&) const = default;
};

// Where the tensor LAYER.PART is in the list, which must hold it.
size_t find_tensor(std::span<const TensorSpec> specs, std::string_view layer,
                   std::string_view part);

struct NetShape {
  // "mlp:256-64" or "resnet:4x32". Throws an InputError, also if no model file could hold the net.
  static NetShape parse(std::string_view text, const GameInfo& info);
  std::string text() const;

  // A new net has the head if its game has margins, and a stored one if it was trained with it.
  bool has_chances_head() const { return heads.back().name == kChancesHead; }
  NetShape with_chances_head(bool wanted) const;
  ChanceSource chances() const;

  // The trunk's, then the heads'. This order fixes the initial weights that a seed gives.
  std::vector<LayerSpec> layers(NetForm form) const;
  std::vector<TensorSpec> tensors(NetForm form) const;

  size_t parameters() const;
  size_t activations() const { return spec->activations(info); }
  int squares() const { return info.ranks * info.files; }

  // For a family's own code.
  template <class Spec>
  const Spec& spec_as() const {
    return dynamic_cast<const Spec&>(*spec);
  }

  const NetFamily* family = nullptr;
  std::shared_ptr<const NetSpec> spec;
  std::vector<Head> heads;
  GameInfo info{};
};

}  // namespace stonezero
