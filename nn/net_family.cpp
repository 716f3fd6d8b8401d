#include "nn/net_family.h"

#include <array>
#include <cmath>

#include "core/text.h"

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

float he_range(int inputs) { return std::sqrt(6 / static_cast<float>(inputs)); }

std::pair<int64_t, int64_t> parse_product(std::string_view text, int64_t absent) {
  const size_t times = text.find('x');
  const auto number = [](std::string_view digits) { return parse_integer(digits).value_or(0); };
  return {number(text.substr(0, times)),
          times == std::string_view::npos ? absent : number(text.substr(times + 1))};
}

}  // namespace stonezero
