// Bit work that newer processors do in an instruction or two. Call it inside with_isa.
#pragma once

#include <array>
#include <bit>
#include <cstring>

#include "core/bits.h"
#include "core/isa.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace stonezero {

template <Isa>
struct BitOps;

template <>
struct BitOps<Isa::kPortable> {
  // The bits of `x` under the mask, packed into the lowest places.
  template <uint64_t Mask>
  static uint64_t extract(uint64_t x) {
    // Round k moves the bits whose way down has 2^k in it.
    static constexpr std::array<uint64_t, 6> kMoving = [] {
      std::array<uint64_t, 6> moving{};
      int target = 0;
      for (uint64_t rest = Mask; rest != 0; ++target) {
        const int place = pop_lowest(rest);
        const int way = place - target;
        for (int k = 0; k < 6; ++k) {
          if (has(way, k)) moving[k] |= bit(place - (way % (1 << k)));
        }
      }
      return moving;
    }();
    x &= Mask;
    for (int k = 0; k < 6; ++k) x = (x & ~kMoving[k]) | ((x & kMoving[k]) >> (1 << k));
    return x;
  }

  // The place of set bit number `n`, from 0.
  static int select(uint64_t x, int n) {
    int place = 0;
    for (int width = 32; width > 0; width /= 2) {
      const int below = count((x >> place) & (bit(width) - 1));
      const int past = -static_cast<int>(n >= below);
      place += width & past;
      n -= below & past;
    }
    return place;
  }

  // Writes the lowest `Size` bits as bytes of 0 or 1, and no byte more.
  template <int Size>
  static void expand(uint64_t x, uint8_t* out) {
    if constexpr (Size <= 8) {
      const uint64_t spread = ((x & 0xFF) * 0x0101010101010101) & 0x8040201008040201;
      const uint64_t bytes = ((spread + 0x7F7F7F7F7F7F7F7F) >> 7) & 0x0101010101010101;
      std::memcpy(out, &bytes, Size);
    } else {
      for (int i = 0; i + 8 < Size; i += 8) expand<8>(x >> i, out + i);
      expand<8>(x >> (Size - 8), out + Size - 8);
    }
  }
};

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics)

template <>
struct BitOps<Isa::kAvx2> : BitOps<Isa::kPortable> {
  template <int Size>
  [[STONEZERO_AVX2]] static void expand(uint64_t x, uint8_t* out) {
    if constexpr (Size < 32) {
      BitOps<Isa::kPortable>::expand<Size>(x, out);
    } else {
      expand_from<0>(x, out);
      if constexpr (Size > 32) expand_from<Size - 32>(x, out);
    }
  }

 private:
  // 32 bytes. Each takes a copy of the byte that holds its bit, and keeps that bit.
  template <int First>
  [[STONEZERO_AVX2]] static void expand_from(uint64_t x, uint8_t* out) {
    static constexpr auto kTable = [] {
      std::array<std::array<uint8_t, 32>, 2> table{};
      for (int i = 0; i < 32; ++i) {
        table[0][i] = (First + i) / 8;
        table[1][i] = 1 << ((First + i) % 8);
      }
      return table;
    }();
    const auto* table = reinterpret_cast<const __m256i*>(kTable.data());
    const __m256i copies =
        _mm256_shuffle_epi8(_mm256_set1_epi64x(static_cast<int64_t>(x)), _mm256_loadu_si256(table));
    const __m256i kept = _mm256_and_si256(copies, _mm256_loadu_si256(table + 1));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + First),
                        _mm256_min_epu8(kept, _mm256_set1_epi8(1)));
  }
};

template <>
struct BitOps<Isa::kAvx2Pext> : BitOps<Isa::kAvx2> {
  template <uint64_t Mask>
  [[STONEZERO_AVX2]] static uint64_t extract(uint64_t x) {
    return _pext_u64(x, Mask);
  }
  [[STONEZERO_AVX2]] static int select(uint64_t x, int n) {
    return std::countr_zero(_pdep_u64(bit(n), x));
  }
};

template <>
struct BitOps<Isa::kAvx512> : BitOps<Isa::kAvx2Pext> {
  template <int Size>
  [[STONEZERO_AVX512]] static void expand(uint64_t x, uint8_t* out) {
    constexpr uint64_t kWritten = ~uint64_t{0} >> (64 - Size);
    if constexpr (Size <= 16) {
      _mm_mask_storeu_epi8(out, kWritten, _mm_maskz_set1_epi8(x, 1));
    } else {
      _mm512_mask_storeu_epi8(out, kWritten, _mm512_maskz_set1_epi8(x, 1));
    }
  }
};

// NOLINTEND(portability-simd-intrinsics)
#endif

}  // namespace stonezero
