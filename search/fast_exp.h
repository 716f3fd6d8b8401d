#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numbers>

namespace stonezero {

// e^x for x <= 0, within 1e-5 of its size. Below -40 it gives e^-40, so that a product of two is
// still a normal float. Unlike std::exp it is inlined, and loops over it are vectorized.
inline float fast_exp(float x) {
  constexpr float kLog2E = std::numbers::log2e_v<float>;
  constexpr float kLn2 = std::numbers::ln2_v<float>;
  // For negative floats, a larger size means larger bits. Integers clamp without a branch.
  x = std::bit_cast<float>(std::min(std::bit_cast<uint32_t>(x), std::bit_cast<uint32_t>(-40.0F)));
  const auto power = static_cast<int32_t>((x * kLog2E) - 0.5F);
  const float r = x - (static_cast<float>(power) * kLn2);  // within ln(2) / 2 of zero
  const float series =
      1 +
      (r *
       (1 + (r * ((1.0F / 2) + (r * ((1.0F / 6) + (r * ((1.0F / 24) + (r * (1.0F / 120))))))))));
  return series * std::bit_cast<float>((power + 127) << 23);
}

}  // namespace stonezero
