// The one step of the integer kernels that each processor has its own instruction for. Highway has
// it only from version 1.0.6, and uses VNNI only beside extensions that Cascade Lake lacks.
#pragma once

// The build picks the target by its flags. These hold it to the extensions that core/isa.h checks
// for, and to vectors of a fixed size.
#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLE_BMI2_FMA
#define HWY_DISABLE_F16C
#define HWY_DISABLE_PCLMUL_AES
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#include <hwy/highway.h>

// NOLINTBEGIN(portability-simd-intrinsics)
HWY_BEFORE_NAMESPACE();
namespace stonezero::STONEZERO_ISA {

namespace hn = hwy::HWY_NAMESPACE;

using WordTag = hn::ScalableTag<int32_t>;
using Words = hn::Vec<WordTag>;
// Highway's type for these has lanes of 64 bits on x86, and GCC copies such a sum in every step.
using Sums [[gnu::vector_size(sizeof(Words))]] = int32_t;

// Adds to each sum the products of its four bytes of x and of the weights. None is -128, and those
// of x are not negative, so they count as either signed or unsigned, and two products fit 16 bits.
HWY_INLINE Sums add_products(Sums sums, Words x, Words weights) {
#ifdef __AVX512VNNI__
  return reinterpret_cast<Sums>(
      _mm512_dpbusd_epi32(reinterpret_cast<__m512i>(sums), x.raw, weights.raw));
#elif defined(__AVX2__)
  const __m256i pairs = _mm256_maddubs_epi16(x.raw, weights.raw);
  return sums + reinterpret_cast<Sums>(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
#elif defined(__ARM_FEATURE_DOTPROD)
  return vdotq_s32(sums, vreinterpretq_s8_s32(x.raw), vreinterpretq_s8_s32(weights.raw));
#elif defined(__aarch64__)
  const int8x16_t a = vreinterpretq_s8_s32(x.raw);
  const int8x16_t b = vreinterpretq_s8_s32(weights.raw);
  const int16x8_t low = vmull_s8(vget_low_s8(a), vget_low_s8(b));
  return vpadalq_s16(sums, vpaddq_s16(low, vmull_high_s8(a, b)));
#elif defined(__wasm_simd128__)
  const hn::Repartition<int16_t, WordTag> shorts;
  const auto odd = [&](Words bytes) { return hn::ShiftRight<8>(hn::BitCast(shorts, bytes)); };
  const auto even = [&](Words bytes) { return odd(hn::ShiftLeft<8>(bytes)); };
  return sums + wasm_i32x4_dot_i16x8(odd(x).raw, odd(weights).raw) +
         wasm_i32x4_dot_i16x8(even(x).raw, even(weights).raw);
#else
#error "nn/CMakeLists.txt builds the integer kernels only for the processors above"
#endif
}

// Adds to each sum the products of its two 16-bit numbers of x and of the weights.
HWY_INLINE Sums add_pair_products(Sums sums, Words x, Words weights) {
#ifdef __AVX512VNNI__
  return reinterpret_cast<Sums>(
      _mm512_dpwssd_epi32(reinterpret_cast<__m512i>(sums), x.raw, weights.raw));
#elif defined(__AVX2__)
  return sums + reinterpret_cast<Sums>(_mm256_madd_epi16(x.raw, weights.raw));
#elif defined(__aarch64__)
  const int16x8_t a = vreinterpretq_s16_s32(x.raw);
  const int16x8_t b = vreinterpretq_s16_s32(weights.raw);
  return sums + vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
#else
  return sums + wasm_i32x4_dot_i16x8(x.raw, weights.raw);
#endif
}

// AVX2 widens its sums with a second multiplication, so it gains by doing that once for a block of
// 16 inputs. ByteLayer's weights leave room for it.
constexpr bool kSumsBlocks = sizeof(Words) == 32;
using Block = Words[4];  // NOLINT(*-avoid-c-arrays)

// As add_products, for each of a block's groups of four.
HWY_INLINE Sums add_block(Sums sums, const Block& x, const Block& weights) {
#if defined(__AVX2__) && !defined(__AVX512VNNI__)
  const auto pairs = [&](int i) { return _mm256_maddubs_epi16(x[i].raw, weights[i].raw); };
  const __m256i all =
      _mm256_add_epi16(_mm256_add_epi16(pairs(0), pairs(1)), _mm256_add_epi16(pairs(2), pairs(3)));
  return sums + reinterpret_cast<Sums>(_mm256_madd_epi16(all, _mm256_set1_epi16(1)));
#else
  for (int i = 0; i < 4; ++i) sums = add_products(sums, x[i], weights[i]);
  return sums;
#endif
}

}  // namespace stonezero::STONEZERO_ISA
HWY_AFTER_NAMESPACE();
// NOLINTEND(portability-simd-intrinsics)
