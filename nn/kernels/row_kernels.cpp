#include "nn/kernels/blocks.h"
#include "nn/kernels/kernels.h"

namespace stonezero::STONEZERO_ISA {
namespace {

constexpr int kLanes = 8;
using Lanes = Block<kLanes>;

// Calls work<Size>(column) over the columns, in the widest blocks that fit in the registers.
template <class Work>
void for_each_block(int width, const Work& work) {
  constexpr int kWidest = kPacket * kRegisters >= 128 ? 64 : 32;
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

using Four [[gnu::vector_size(16)]] = float;

template <int Size>
Four folded(const Block<Size>& x) {
  if constexpr (Size > 4) {
    return folded<Size / 2>(x.template head<Size / 2>() + x.template tail<Size / 2>());
  } else {
    return Four{x[0], x[1], x[2], x[3]};
  }
}

// Rows go four at a time, so that they share the shuffles that sum a register's lanes.
template <int Size>
void dot_fours(const float* table, Rows rows, const float* x, const float* bias, float* out) {
  for (int first = 0; first < rows.count; first += 4) {
    const auto index = [&](int i) { return first + i < rows.count ? first + i : first; };
    const float* a = table + row_start(rows, first);
    const float* b = table + row_start(rows, index(1));
    const float* c = table + row_start(rows, index(2));
    const float* d = table + row_start(rows, index(3));
    Block<Size> sum_a = view<Size>(a) * view<Size>(x);
    Block<Size> sum_b = view<Size>(b) * view<Size>(x);
    Block<Size> sum_c = view<Size>(c) * view<Size>(x);
    Block<Size> sum_d = view<Size>(d) * view<Size>(x);
    for (int column = Size; column < rows.width; column += Size) {
      const Block<Size> block = view<Size>(x + column);
      sum_a += view<Size>(a + column) * block;
      sum_b += view<Size>(b + column) * block;
      sum_c += view<Size>(c + column) * block;
      sum_d += view<Size>(d + column) * block;
    }
    const auto pair_up = [](Four p, Four q) {
      return Four{p[0], p[2], q[0], q[2]} + Four{p[1], p[3], q[1], q[3]};
    };
    const Four sums =
        pair_up(pair_up(folded(sum_a), folded(sum_b)), pair_up(folded(sum_c), folded(sum_d)));
    for (int i = 3; i >= 0; --i) out[index(i)] = sums[i] + bias[rows.indices[index(i)]];
  }
}

[[gnu::flatten]] void dot_rows(const float* table, Rows rows, const float* x, const float* bias,
                               float* out) {
  if (kPacket > kLanes && rows.width % kPacket == 0) {
    dot_fours<kPacket>(table, rows, x, bias, out);
  } else {
    dot_fours<kLanes>(table, rows, x, bias, out);
  }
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

extern const RowKernels kRows;
const RowKernels kRows = {sum_rows, dot_rows, add_to_rows, positives, rectify};

}  // namespace stonezero::STONEZERO_ISA
