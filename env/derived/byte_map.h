// Moves a board's bytes to other places, as a symmetry does.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/isa.h"
#include "env/include/stonezero/table.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace stonezero {

class ByteMap {
 public:
  static constexpr size_t kRoom = 384;  // of the buffers that `apply` takes
  static_assert(kRoom >= abi::kMostSquares);

  ByteMap() = default;
  // Byte i of the result is byte sources[i].
  explicit ByteMap(std::span<const uint16_t> sources);

  bool empty() const { return sources_.empty(); }

  // Call it inside with_isa. It may read to the end of `in`'s last block of 16, and writes zeros to
  // the end of `out`'s last block of 32.
  template <Isa Set>
  void apply(const uint8_t* in, uint8_t* out) const {
#ifdef __x86_64__
    if constexpr (Set >= Isa::kAvx2) {
      shuffle(in, out);
      return;
    }
#endif
    for (const uint16_t source : sources_) *out++ = in[source];
    std::fill_n(out, (32 - (sources_.size() % 32)) % 32, 0);
  }

 private:
  // What one block of 16 gives to one block of 32.
  struct Share {
    std::array<int8_t, 32> picks;  // negative for none
    size_t from;
  };

#ifdef __x86_64__
  // NOLINTBEGIN(portability-simd-intrinsics)
  [[STONEZERO_AVX2]] void shuffle(const uint8_t* in, uint8_t* out) const {
    const Share* share = shares_.data();
    for (const size_t count : counts_) {
      __m256i block = _mm256_setzero_si256();
      for (const Share* end = share + count; share != end; share += 2)
        block |= given(in, share[0]) | given(in, share[1]);
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(std::exchange(out, out + 32)), block);
    }
  }
  [[STONEZERO_AVX2]] static __m256i given(const uint8_t* in, const Share& share) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(in + share.from));
    return _mm256_shuffle_epi8(
        _mm256_broadcastsi128_si256(bytes),
        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(share.picks.data())));
  }
  // NOLINTEND(portability-simd-intrinsics)
#endif

  std::vector<uint16_t> sources_;
  std::vector<Share> shares_;
  std::vector<size_t> counts_;  // of each block's shares, made even by giving the last twice
};

inline ByteMap::ByteMap(std::span<const uint16_t> sources)
    : sources_(sources.begin(), sources.end()) {
  for (size_t to = 0; to < sources.size(); to += 32) {
    const size_t before = shares_.size();
    for (size_t from = 0; from < kRoom; from += 16) {
      Share share = {{}, from};
      bool gives = false;
      for (size_t i = 0; i < 32; ++i) {
        const bool inside = to + i < sources.size() && sources[to + i] / 16 == from / 16;
        share.picks[i] = static_cast<int8_t>(inside ? sources[to + i] % 16 : -1);
        gives |= inside;
      }
      if (gives) shares_.push_back(share);
    }
    if (shares_.size() % 2 == 1) shares_.push_back(shares_.back());
    counts_.push_back(shares_.size() - before);
  }
}

}  // namespace stonezero
