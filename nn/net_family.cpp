#include "nn/net_family.h"

#include <array>
#include <cmath>

#include "core/text.h"

namespace stonezero {

// Each is defined in its folder's family.cpp, so that nn/ includes none of them.
extern const NetFamily kMlpFamily;
extern const NetFamily kResNetFamily;

std::span<const NetFamily* const> net_families() {
  static constexpr std::array kFamilies = {&kMlpFamily, &kResNetFamily};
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
