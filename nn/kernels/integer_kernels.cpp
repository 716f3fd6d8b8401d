// For AVX2 and AVX-512 alone. Eigen has no products of bytes, so these are intrinsics.
#include <immintrin.h>

#include <cstddef>

#include "nn/kernels/kernels.h"

// NOLINTBEGIN(portability-simd-intrinsics, *-avoid-c-arrays)
namespace stonezero::STONEZERO_ISA {
namespace {

#ifdef __AVX512F__

using Ints = __m512i;
using Floats = __m512;
#define STONEZERO_SIMD(name) _mm512_##name
using Words [[gnu::vector_size(64)]] = int32_t;
constexpr int kChains = 4;  // sums to keep apart for a lone position, to hide their latency

Words add_products(Words sums, Ints x, Ints weights) {
  return reinterpret_cast<Words>(_mm512_dpbusd_epi32(reinterpret_cast<Ints>(sums), x, weights));
}
Ints widened(const int8_t* bytes) {
  return _mm512_cvtepi8_epi16(*reinterpret_cast<const __m256i*>(bytes));
}
float largest_float(Ints x) { return _mm512_reduce_max_ps(_mm512_castsi512_ps(x)); }
// Sixteen of them.
void store_bytes(const float* x, float factor, uint8_t* out) {
  _mm_store_si128(reinterpret_cast<__m128i*>(out),
                  _mm512_cvtepi32_epi8(_mm512_cvtps_epi32(_mm512_load_ps(x) * factor)));
}
// Packing works within lanes of 128 bits. This puts its result back in order.
Ints in_order(Ints packed) {
  return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed);
}
__m256i half_max(Ints x) {
  return _mm256_max_epi16(_mm512_castsi512_si256(x), _mm512_extracti64x4_epi64(x, 1));
}

#else

using Ints = __m256i;
using Floats = __m256;
#define STONEZERO_SIMD(name) _mm256_##name
using Words [[gnu::vector_size(32)]] = int32_t;
constexpr int kChains = 1;

Words add_products(Words sums, Ints x, Ints weights) {
  const Ints pairs = _mm256_maddubs_epi16(x, weights);
  return sums + reinterpret_cast<Words>(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
}
Ints widened(const int8_t* bytes) {
  return _mm256_cvtepi8_epi16(*reinterpret_cast<const __m128i*>(bytes));
}
float largest_float(Ints x) {
  x = _mm256_max_epi32(x, _mm256_permute2x128_si256(x, x, 1));
  x = _mm256_max_epi32(x, _mm256_shuffle_epi32(x, 0b01'00'11'10));
  x = _mm256_max_epi32(x, _mm256_shuffle_epi32(x, 0b10'11'00'01));
  return _mm256_cvtss_f32(_mm256_castsi256_ps(x));
}
Ints in_order(Ints packed) { return _mm256_permute4x64_epi64(packed, 0b11'01'10'00); }
__m256i half_max(Ints x) { return x; }
void store_bytes(const float* x, float factor, uint8_t* out) {
  const Ints shorts =
      in_order(_mm256_packs_epi32(_mm256_cvtps_epi32(_mm256_load_ps(x) * factor),
                                  _mm256_cvtps_epi32(_mm256_load_ps(x + 8) * factor)));
  _mm_store_si128(
      reinterpret_cast<__m128i*>(out),
      _mm_packus_epi16(_mm256_castsi256_si128(shorts), _mm256_extracti128_si256(shorts, 1)));
}

#endif

constexpr ptrdiff_t kShorts = sizeof(Ints) / 2;  // in a register
constexpr ptrdiff_t kWords = sizeof(Ints) / 4;

// All the arrays are aligned.
Ints load(const void* from) { return *static_cast<const Ints*>(from); }
void store(void* to, Ints x) { *static_cast<Ints*>(to) = x; }

// Of 16-bit numbers that are not negative.
int largest(Ints x) {
  const __m256i half = half_max(x);
  const __m128i eight =
      _mm_max_epi16(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
  return ~_mm_cvtsi128_si32(_mm_minpos_epu16(_mm_xor_si128(eight, _mm_set1_epi8(-1)))) & 0xFFFF;
}

template <int Registers>
Ints sum_block(const int16_t* table, Rows rows, const int16_t* start, Ints top, int16_t* out) {
  Ints sums[Registers];
  for (int i = 0; i < Registers; ++i) sums[i] = load(start + (i * kShorts));
  for (int k = 0; k < rows.count; ++k) {
    const int16_t* row = table + (ptrdiff_t{rows.indices[k]} * rows.width);
    for (int i = 0; i < Registers; ++i) {
      sums[i] = STONEZERO_SIMD(add_epi16)(sums[i], load(row + (i * kShorts)));
    }
  }
  for (int i = 0; i < Registers; ++i) {
    store(out + (i * kShorts), sums[i]);
    top = STONEZERO_SIMD(max_epi16)(top, sums[i]);
  }
  return top;
}

[[gnu::flatten]] float sum_rows(const int16_t* table, Rows rows, const int16_t* start,
                                int16_t* sums, uint8_t* out) {
  Ints top = STONEZERO_SIMD(set1_epi16)(kTopByte + 1);  // so that the factor below fits
  ptrdiff_t at = 0;
  for (; at + (8 * kShorts) <= rows.width; at += 8 * kShorts) {
    top = sum_block<8>(table + at, rows, start + at, top, sums + at);
  }
  for (; at < rows.width; at += 2 * kShorts) {
    top = sum_block<2>(table + at, rows, start + at, top, sums + at);
  }
  const int factor = (kTopByte << 15) / largest(top);  // in units of 2^-15
  const Ints factors = STONEZERO_SIMD(set1_epi16)(static_cast<int16_t>(factor));
  for (at = 0; at < rows.width; at += 2 * kShorts) {
    const Ints low = STONEZERO_SIMD(mulhrs_epi16)(load(sums + at), factors);
    const Ints high = STONEZERO_SIMD(mulhrs_epi16)(load(sums + at + kShorts), factors);
    store(out + at, in_order(STONEZERO_SIMD(packus_epi16)(low, high)));  // this is the ReLU too
  }
  return 0x1p15F / static_cast<float>(factor);
}

template <int Registers>
void add_byte_block(const int8_t* table, Rows rows, const int16_t* multiples, int16_t* out) {
  Ints sums[Registers] = {};
  for (int k = 0; k < rows.count; ++k) {
    const int8_t* row = table + (ptrdiff_t{rows.indices[k]} * rows.width);
    for (int i = 0; i < Registers; ++i) {
      sums[i] = STONEZERO_SIMD(add_epi16)(sums[i], widened(row + (i * kShorts)));
    }
  }
  for (int i = 0; i < Registers; ++i) {
    const Ints terms = STONEZERO_SIMD(mullo_epi16)(sums[i], load(multiples + (i * kShorts)));
    store(out + (i * kShorts), STONEZERO_SIMD(add_epi16)(load(out + (i * kShorts)), terms));
  }
}

[[gnu::flatten]] void add_byte_rows(const int8_t* table, Rows rows, const int16_t* multiples,
                                    int16_t* sums) {
  ptrdiff_t at = 0;
  for (; at + 128 <= rows.width; at += 128) {
    add_byte_block<128 / kShorts>(table + at, rows, multiples + at, sums + at);
  }
  if (at < rows.width) add_byte_block<64 / kShorts>(table + at, rows, multiples + at, sums + at);
}

float quantize(const float* x, int width, uint8_t* out) {
  // Floats that are not negative order as their bits do, and integers compare in one cycle.
  Ints tops = STONEZERO_SIMD(set1_epi32)(1 << 28);  // 2^-95, so that the factor is finite
  for (ptrdiff_t at = 0; at < width; at += kWords)
    tops = STONEZERO_SIMD(max_epi32)(tops, load(x + at));
  const float top = largest_float(tops);
  const float factor = kTopByte / top;
  for (ptrdiff_t at = 0; at < width; at += 16) store_bytes(x + at, factor, out + at);
  return top / kTopByte;
}

// `Registers` of a layer's outputs, for a few positions or squares. Integer sums are exact in any
// order, so an answer does not depend on its company.
template <int Count, int Registers>
class Product {
 public:
  Product(const ByteLayer& layer, ptrdiff_t first_output) : layer_(layer), first_(first_output) {}

  // Takes in `count` inputs from `first_input` on, which x holds in rows `stride` apart.
  void add(const uint8_t* x, ptrdiff_t stride, ptrdiff_t first_input, ptrdiff_t count) {
    const ptrdiff_t inputs = layer_.inputs;
    const int8_t* weights = layer_.weights + (first_ * inputs) + (16 * first_input);
    for (const uint8_t* end = x + count; x != end;
         x += ptrdiff_t{4} * kApart, weights += ptrdiff_t{64} * kApart) {
#pragma GCC unroll 8
      for (ptrdiff_t row = 0; row < ptrdiff_t{kApart} * Count; ++row) {
        const ptrdiff_t input = 4 * (row / Count);
        int32_t bytes = 0;
        __builtin_memcpy(&bytes, x + ((row % Count) * stride) + input, 4);
        const Ints spread = STONEZERO_SIMD(set1_epi32)(bytes);
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < Registers; ++i) {
          const ptrdiff_t output = i * kWords;
          const ptrdiff_t at = (16 * (((output / 16) * inputs) + input)) + (4 * (output % 16));
          Words& sum = sums_[(row * Registers) + i];
          sum = add_products(sum, spread, load(weights + at));
        }
      }
    }
  }

  // step_of(row) is its inputs' step. `skip` is optional, and laid out like `out`.
  template <class StepOf>
  void write(const StepOf& step_of, const float* skip, ptrdiff_t stride, float* out) const {
#pragma GCC unroll 16
    for (ptrdiff_t k = 0; k < ptrdiff_t{Count} * Registers; ++k) {
      Words sum = sums_[k];
#pragma GCC unroll 4
      for (ptrdiff_t chain = 1; chain < kApart; ++chain) sum += sums_[k + (chain * Registers)];
      const ptrdiff_t output = first_ + ((k % Registers) * kWords);
      const ptrdiff_t place = ((k / Registers) * stride) + output;
      const Floats step = STONEZERO_SIMD(load_ps)(layer_.steps + output) * step_of(k / Registers);
      Floats y = STONEZERO_SIMD(fmadd_ps)(__builtin_convertvector(sum, Floats), step,
                                          STONEZERO_SIMD(load_ps)(layer_.bias + output));
      if (skip != nullptr) y += STONEZERO_SIMD(load_ps)(skip + place);
      STONEZERO_SIMD(store_ps)(out + place, STONEZERO_SIMD(max_ps)(Floats{}, y));
    }
  }

 private:
  static constexpr int kApart = Count == 1 ? kChains : 1;

  ByteLayer layer_;
  ptrdiff_t first_;
  Words sums_[kApart * Count * Registers] = {};
};

// Calls work<Size>(first) over `count` things, in the largest of the sizes that fit.
template <int... Sizes, class Work>
void in_blocks(ptrdiff_t count, const Work& work) {
  ptrdiff_t first = 0;
  (..., [&] {
    for (; first + Sizes <= count; first += Sizes) work.template operator()<Sizes>(first);
  }());
}

[[gnu::flatten]] void multiply(const ByteLayer& layer, const uint8_t* x, const float* steps,
                               int positions, int stride, float* out) {
  // All positions pass a strip of the weights while it is in the nearest cache.
  const auto strip = [&]<int Outputs>(ptrdiff_t output) {
    in_blocks<4, 1>(positions, [&]<int Positions>(ptrdiff_t first) {
      Product<Positions, Outputs / kWords> product(layer, output);
      product.add(x + (first * stride), stride, 0, layer.inputs);
      product.write([&](ptrdiff_t row) { return steps[first + row]; }, nullptr, stride,
                    out + (first * stride));
    });
  };
  if constexpr (kWords == 16) {
    in_blocks<64, 32, 16>(layer.outputs, strip);
  } else {
    in_blocks<16>(layer.outputs, strip);
  }
}

// Some squares of one rank. The three squares of a rank that an output reads lie end to end.
template <int Squares, int Outputs>
[[gnu::flatten, gnu::noinline]] void convolve_block(Grid grid, const uint8_t* x, float step,
                                                    const ByteLayer& layer, const float* skip,
                                                    float* out, ptrdiff_t rank, ptrdiff_t file,
                                                    ptrdiff_t output) {
  const ptrdiff_t corner = (rank * grid.rank_stride) + (file * grid.channels);
  const ptrdiff_t run = ptrdiff_t{3} * grid.channels;
  Product<Squares, Outputs / kWords> product(layer, output);
  const ptrdiff_t end = rank + 1 == grid.ranks ? 2 : 3;  // the frame's ranks are all zeros
  for (ptrdiff_t line = rank == 0 ? 1 : 0; line < end; ++line) {
    product.add(x + corner + (line * grid.rank_stride), grid.channels, line * run, run);
  }
  const ptrdiff_t square = corner + grid.rank_stride + grid.channels;
  product.write([step](ptrdiff_t /*square*/) { return step; },
                skip == nullptr ? nullptr : skip + square, grid.channels, out + square);
}

void convolve(Grid grid, const uint8_t* x, float step, const ByteLayer& layer, const float* skip,
              float* out) {
  in_blocks<2 * kWords, 16>(layer.outputs, [&]<int Outputs>(ptrdiff_t output) {
    for (ptrdiff_t rank = 0; rank < grid.ranks; ++rank) {
      const auto block = [&]<int Squares>(ptrdiff_t file) {
        convolve_block<Squares, Outputs>(grid, x, step, layer, skip, out, rank, file, output);
      };
      if constexpr (kWords == 16) {
        in_blocks<8, 7, 4, 1>(grid.files, block);
      } else {
        in_blocks<4, 3, 1>(grid.files, block);
      }
    }
  });
}

}  // namespace

extern const IntegerKernels kInteger;
const IntegerKernels kInteger = {sum_rows, add_byte_rows, quantize, multiply, convolve};

}  // namespace stonezero::STONEZERO_ISA
// NOLINTEND(portability-simd-intrinsics, *-avoid-c-arrays)
