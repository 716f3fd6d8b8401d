#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace stonezero {

// A bijection in which every input bit changes about half the output bits.
constexpr uint64_t mix64(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

constexpr uint64_t kGoldenGamma = 0x9E3779B97F4A7C15;

// The seed of stream number `stream` under `seed`. Work draws from the stream of its own number,
// never of its thread, so results do not depend on scheduling.
constexpr uint64_t substream(uint64_t seed, uint64_t stream) {
  return mix64(mix64(seed + kGoldenGamma) ^ (stream * kGoldenGamma));
}

// SplitMix64. Unlike <random>'s distributions, it draws the same numbers in every standard library,
// and its state is one word, so every game can own one.
class Random {
 public:
  explicit constexpr Random(uint64_t seed = 0) : state_(mix64(seed)) {}

  constexpr uint64_t next() { return mix64(state_ += kGoldenGamma); }

  // Uniform in [0, bound).
  constexpr int below(int bound) {
    return static_cast<int>(((next() >> 32) * static_cast<uint64_t>(bound)) >> 32);
  }

  // Uniform in [low, high].
  constexpr int between(int low, int high) { return low + below(high - low + 1); }

  // Uniform in (0, 1), both ends excluded.
  float uniform() { return (static_cast<float>(next() >> 41) + 0.5F) * 0x1p-23F; }
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }  // in [0, 1)

  template <class T>
  void shuffle(std::span<T> items) {
    for (int last = static_cast<int>(items.size()) - 1; last > 0; --last) {
      std::swap(items[last], items[below(last + 1)]);
    }
  }

 private:
  uint64_t state_;
};

}  // namespace stonezero
