// Four numbers at once, in the compilers' vector types: SSE2 or NEON, with no choice to make at run
// time, and the same rounding everywhere. A comparison gives a mask for `mask ? a : b`.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <numbers>

namespace stonezero {

constexpr int kLanes = 4;
using Floats [[gnu::vector_size(16)]] = float;
using Ints [[gnu::vector_size(16)]] = int32_t;

constexpr Ints kLaneNumbers = {0, 1, 2, 3};

inline Floats all(float x) { return Floats{x, x, x, x}; }
inline Ints all(int32_t x) { return Ints{x, x, x, x}; }
inline Floats larger(Floats a, Floats b) { return a > b ? a : b; }
inline Floats smaller(Floats a, Floats b) { return a < b ? a : b; }
inline Floats to_floats(Ints x) { return __builtin_convertvector(x, Floats); }

inline Floats load_lanes(const void* from) {
  Floats x;
  std::memcpy(&x, from, sizeof x);
  return x;
}
inline void store_lanes(Floats x, float* to) { std::memcpy(to, &x, sizeof x); }

// In every lane.
inline Floats largest_lane(Floats x) {
  x = larger(x, Floats{x[2], x[3], x[0], x[1]});
  return larger(x, Floats{x[1], x[0], x[3], x[2]});
}
inline float sum_of_lanes(Floats x) { return (x[0] + x[2]) + (x[1] + x[3]); }

// e^x for x <= 0, within 1e-5 of its size. Below -40 it gives e^-40, so that a product of two is
// still a normal float.
inline Floats fast_exp(Floats x) {
  x = larger(x, all(-40.0F));
  const Ints power = __builtin_convertvector((x * std::numbers::log2e_v<float>)-0.5F, Ints);
  const Floats r = x - (to_floats(power) * std::numbers::ln2_v<float>);  // within ln(2) / 2 of zero
  const Floats square = r * r;
  const Floats tail =
      ((1.0F / 2) + (r * (1.0F / 6))) + (square * ((1.0F / 24) + (r * (1.0F / 120))));
  return ((1 + r) + (square * tail)) * std::bit_cast<Floats>((power + 127) << 23);
}
inline float fast_exp(float x) { return fast_exp(all(x))[0]; }

}  // namespace stonezero
