// Compiled once for each instruction set. Each copy has its own namespace, and the build renames
// Eigen's too: otherwise the linker would merge them, and run AVX2 code on a CPU without it.
// For the same reason, this file must not call inline functions from our other headers.
#include "nn/cpu/kernels.h"

#include <Eigen/Core>

namespace stonezero::STONEZERO_ISA {
namespace {

constexpr int kLanes = 8;
template <int Size>
using Block = Eigen::Array<float, Size, 1>;
using Lanes = Block<kLanes>;

template <int Size>
Eigen::Map<const Block<Size>> view(const float* start) {
  return Eigen::Map<const Block<Size>>(start);
}
template <int Size>
Eigen::Map<Block<Size>> edit(float* start) {
  return Eigen::Map<Block<Size>>(start);
}

// Calls work<Size>(column) over the columns, in the widest blocks that fit in the registers.
template <class Work>
void for_each_block(int width, const Work& work) {
#if defined(__AVX2__) || defined(__aarch64__)
  constexpr int kWidest = 64;
#else
  constexpr int kWidest = 32;
#endif
  int column = 0;
  for (; column + kWidest <= width; column += kWidest) work.template operator()<kWidest>(column);
  if (column + (kWidest / 2) <= width) {
    work.template operator()<kWidest / 2>(column);
    column += kWidest / 2;
  }
  for (; column < width; column += kLanes) work.template operator()<kLanes>(column);
}

Eigen::Index row_start(Rows rows, int i) { return Eigen::Index{rows.indices[i]} * rows.width; }

[[gnu::flatten]] void sum_rows(const float* table, Rows rows, const float* scales,
                               const float* start, float* out) {
  for_each_block(rows.width, [&]<int Size>(int column) {
    const float* block = table + column;
    Block<Size> sum = view<Size>(start + column);
    if (scales == nullptr) {
      for (int i = 0; i < rows.count; ++i) sum += view<Size>(block + row_start(rows, i));
    } else {
      for (int i = 0; i < rows.count; ++i)
        sum += scales[i] * view<Size>(block + row_start(rows, i));
    }
    edit<Size>(out + column) = sum;
  });
}

[[gnu::flatten]] void dot_rows(const float* table, Rows rows, const float* x, const float* bias,
                               float* out) {
  for (int i = 0; i < rows.count; ++i) out[i] = bias[rows.indices[i]];
  for_each_block(rows.width, [&]<int Size>(int column) {
    const Block<Size> block = view<Size>(x + column);
    for (int i = 0; i < rows.count; ++i) {
      out[i] += (block * view<Size>(table + row_start(rows, i) + column)).sum();
    }
  });
}

[[gnu::flatten]] void add_to_rows(float* table, Rows rows, const float* scales, const float* x) {
  for_each_block(rows.width, [&]<int Size>(int column) {
    const Block<Size> block = view<Size>(x + column);
    for (int i = 0; i < rows.count; ++i) {
      edit<Size>(table + row_start(rows, i) + column) +=
          (scales == nullptr ? 1.0F : scales[i]) * block;
    }
  });
}

#ifdef __AVX2__

// For each 8-bit mask, the numbers of its set bits, packed to the front.
struct PackTable {
  uint16_t lanes[256][kLanes];  // NOLINT(*-avoid-c-arrays): std::array's members could be merged
};
constexpr PackTable kPackTable = [] {
  PackTable table{};
  for (int mask = 0; mask < 256; ++mask) {
    int size = 0;
    for (uint16_t lane = 0; lane < kLanes; ++lane) {
      if (((mask >> lane) & 1) != 0) table.lanes[mask][size++] = lane;
    }
  }
  return table;
}();

// NOLINTBEGIN(portability-simd-intrinsics): Eigen has no way to pack lanes
int positives(const float* x, int width, uint16_t* indices, float* values) {
  int size = 0;
  __m128i base = _mm_setzero_si128();
  for (int column = 0; column < width; column += kLanes) {
    const __m256 block = _mm256_loadu_ps(x + column);
    const int mask = _mm256_movemask_ps(_mm256_cmp_ps(block, _mm256_setzero_ps(), _CMP_GT_OQ));
    const __m128i lanes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(kPackTable.lanes[mask]));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(indices + size), _mm_add_epi16(lanes, base));
    _mm256_storeu_ps(values + size, _mm256_permutevar8x32_ps(block, _mm256_cvtepu16_epi32(lanes)));
    size += __builtin_popcount(mask);
    base = _mm_add_epi16(base, _mm_set1_epi16(kLanes));
  }
  return size;
}
// NOLINTEND(portability-simd-intrinsics)

#else

int positives(const float* x, int width, uint16_t* indices, float* values) {
  int size = 0;
  for (int column = 0; column < width; ++column) {
    indices[size] = static_cast<uint16_t>(column);
    values[size] = x[column];
    size += x[column] > 0 ? 1 : 0;
  }
  return size;
}

#endif

[[gnu::flatten]] void rectify(float* x, int width) {
  for (int column = 0; column < width; column += kLanes) {
    edit<kLanes>(x + column) = view<kLanes>(x + column).max(Lanes::Zero());
  }
}

}  // namespace

extern const Kernels kKernels;
const Kernels kKernels = {STONEZERO_ISA_NAME, sum_rows, dot_rows, add_to_rows, positives, rectify};

}  // namespace stonezero::STONEZERO_ISA
