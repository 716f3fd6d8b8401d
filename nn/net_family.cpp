#include "nn/net_family.h"

#include <array>
#include <cmath>

#include "core/error.h"

namespace stonezero {

#define STONEZERO_FAMILY(name)    \
  namespace name {                \
  extern const NetFamily kFamily; \
  }
#include "family_list.inc"
#undef STONEZERO_FAMILY

std::span<const NetFamily* const> net_families() {
#define STONEZERO_FAMILY(name) &name::kFamily,
  static constexpr std::array kFamilies = {
#include "family_list.inc"
  };
  return kFamilies;
}

BoardNetSpec::BoardNetSpec(std::string_view family, std::string_view sizes, int most_blocks,
                           int channel_step, int most_channels) {
  const auto [deep, wide] = parse_product(sizes, 0);
  if (deep < 1 || deep > most_blocks || wide < 1 || wide > most_channels ||
      wide % channel_step != 0) {
    throw InputError(
        "write {}:BLOCKSxCHANNELS, with 1 to {} blocks, and channels a multiple of {}, up to {}",
        family, most_blocks, channel_step, most_channels);
  }
  blocks = static_cast<int>(deep);
  channels = static_cast<int>(wide);
}

std::string BoardNetSpec::sizes_text() const { return formatted("{}x{}", blocks, channels); }

size_t BoardNetSpec::activations(const GameInfo& info) const {
  return ((size_t{2} * blocks) + 1) * info.ranks * info.files * channels;
}

float he_range(int inputs) { return std::sqrt(6 / static_cast<float>(inputs)); }

std::pair<int64_t, int64_t> parse_product(std::string_view text, int64_t absent) {
  const size_t times = text.find('x');
  const auto number = [](std::string_view digits) { return parse_integer(digits).value_or(0); };
  return {number(text.substr(0, times)),
          times == std::string_view::npos ? absent : number(text.substr(times + 1))};
}

}  // namespace stonezero
