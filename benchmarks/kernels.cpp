// Times each kernel on data in the nearest caches, against the peak of this core.
#include <algorithm>
#include <array>
#include <functional>
#include <iostream>
#include <numeric>

#include "core/bit_ops.h"
#include "core/lanes.h"
#include "core/stopwatch.h"
#include "core/text.h"
#include "env/registry.h"
#include "nn/resnet/evaluator.h"

namespace stonezero {
namespace {

constexpr int kSums = 12;  // enough to fill any processor's pipes
constexpr int kRounds = 1000;

// Runs `step` on independent sums. The empty assembly keeps the compiler from folding them.
#ifdef __x86_64__
#define STONEZERO_KEEP(x) asm volatile("" : "+v"(x))
#else
#define STONEZERO_KEEP(x) asm volatile("" : "+w"(x))
#endif
#define STONEZERO_PEAK_LOOP(Vector, step)             \
  Vector x{}, sums[kSums] = {};                       \
  for (int round = 0; round < kRounds; ++round) {     \
    _Pragma("GCC unroll 12") for (auto& sum : sums) { \
      STONEZERO_KEEP(x);                              \
      sum = (step);                                   \
      STONEZERO_KEEP(sum);                            \
    }                                                 \
  }

// NOLINTBEGIN(portability-simd-intrinsics, *-avoid-c-arrays, readability-isolate-declaration)
void floats_portable() { STONEZERO_PEAK_LOOP(Floats, sum + (x * x)) }
#ifdef __x86_64__
[[gnu::target("avx2,fma")]] void floats_avx2() {
  STONEZERO_PEAK_LOOP(__m256, _mm256_fmadd_ps(x, x, sum))
}
[[gnu::target("avx512f")]] void floats_avx512() {
  STONEZERO_PEAK_LOOP(__m512, _mm512_fmadd_ps(x, x, sum))
}
// As the kernels do, it widens once for four products.
[[gnu::target("avx2")]] __m256i block_avx2(__m256i x) {
  __m256i pairs = _mm256_maddubs_epi16(x, x);
#pragma GCC unroll 3
  for (int i = 1; i < 4; ++i) {
    STONEZERO_KEEP(x);
    pairs = _mm256_add_epi16(pairs, _mm256_maddubs_epi16(x, x));
  }
  return _mm256_madd_epi16(pairs, x);
}
[[gnu::target("avx2"), gnu::flatten]] void bytes_avx2() {
  STONEZERO_PEAK_LOOP(__m256i, _mm256_add_epi32(sum, block_avx2(x)))
}
[[gnu::target("avx512vnni")]] void bytes_avx512() {
  STONEZERO_PEAK_LOOP(__m512i, _mm512_dpbusd_epi32(sum, x, x))
}
#endif
// NOLINTEND(portability-simd-intrinsics, *-avoid-c-arrays, readability-isolate-declaration)

struct Work {
  std::function<void()> run;
  double operations = 0;  // multiply-adds, or plain adds, in one run

  double rate() const {
    const Stopwatch clock;
    int64_t runs = 0;
    for (; clock.seconds() < 0.05; runs += 100) {
      for (int i = 0; i < 100; ++i) run();
    }
    return operations * static_cast<double>(runs) / clock.seconds();
  }
};

struct Peaks {
  Work floats;
  Work bytes;
};

Peaks peaks_of([[maybe_unused]] Isa isa) {
  constexpr double kSteps = kSums * kRounds;
#ifdef __x86_64__
  if (isa == Isa::kAvx512) return {{floats_avx512, 16 * kSteps}, {bytes_avx512, 64 * kSteps}};
  if (isa >= Isa::kAvx2) return {{floats_avx2, 8 * kSteps}, {bytes_avx2, 128 * kSteps}};
#endif
  return {{floats_portable, 4 * kSteps}, {}};
}

// The median of alternating measurements.
void report(std::string_view name, const Work& kernel, const Work& peak) {
  std::array<std::pair<double, double>, 9> shares;
  for (auto& [share, rate] : shares) {
    rate = kernel.rate();
    share = rate / peak.rate();
  }
  std::ranges::sort(shares);
  const auto [share, rate] = shares[shares.size() / 2];
  std::cout << formatted("  {:46}{:7.1f} G/s, {} of {:.1f}\n", name, rate / 1e9, percent(share),
                         rate / share / 1e9);
}

void report_all(Isa isa) {
  use_isa(isa);
  std::cout << isa_name(isa) << '\n';
  const Kernels kernels = current_kernels();
  const Peaks peaks = peaks_of(isa);
  constexpr int kWidth = 256;
  constexpr size_t kRoom = size_t{kWidth} * kWidth;  // enough for any of the arrays
  const Buffer<float> weights(kRoom);
  const Buffer<float> x(kRoom);
  Buffer<float> y(kRoom);
  Buffer<float> scratch(kRoom);
  std::vector<uint16_t> indices(kWidth);
  std::iota(indices.begin(), indices.end(), 0);
  const Grid grid = grid_of(NetShape::parse("resnet:4x32", make_game("connect-four")->info()));

  const Rows features = {indices.data(), 24, kWidth};
  const auto sum = [&] {
    kernels.rows->sum_rows(weights.data(), features, x.data(), x.data(), y.data());
  };
  report("float sparse layer, 24 rows of 256", {sum, 24 * kWidth}, peaks.floats);
  const auto dot = [&] {
    kernels.rows->dot_rows(weights.data(), {indices.data(), 32, 64}, x.data(), x.data(), y.data());
  };
  report("float policy head, 32 rows of 64", {dot, 32 * 64}, peaks.floats);
  const auto winograd = [&] {
    kernels.conv->convolve(grid, x.data(), weights.data(), x.data(), nullptr, scratch.data(),
                           y.data());
  };
  report("float Winograd convolution, 6x7x32", {winograd, 16 * 12 * 32 * 32}, peaks.floats);
  if (kernels.integer == nullptr) return;

  const Buffer<int16_t> shorts(kRoom);
  Buffer<int16_t> sums(kWidth);
  Buffer<uint8_t> bytes(kRoom);
  const auto short_sum = [&] {
    kernels.integer->sum_rows(shorts.data(), features, shorts.data(), sums.data(), bytes.data());
  };
  // Against two registers of adds for each of floats.
  report("int16 first layer, 24 rows of 256", {short_sum, 24 * kWidth},
         {peaks.floats.run, 2 * peaks.floats.operations});
  const ByteWeights dense(weights.data(), kWidth, kWidth);
  std::ranges::fill(bytes, 1);  // since zeros would be skipped
  const auto product = [&] {
    kernels.integer->multiply(dense.with(x.data()), bytes.data(), x.data(), 16, kWidth, y.data());
  };
  report("int8 layer, 256x256, 16 positions", {product, 16 * kWidth * kWidth}, peaks.bytes);
  const ByteWeights taps(weights.data(), 9 * 32, 32);
  const auto direct = [&] {
    kernels.integer->convolve(grid, bytes.data(), 1, taps.with(x.data()), nullptr, y.data());
  };
  // Products with the frame do not count, so the six ranks read 16, and the seven files 19.
  report("int8 convolution, 6x7x32", {direct, 16 * 19 * 32 * 32}, peaks.bytes);
}

}  // namespace
}  // namespace stonezero

int main() {
  using stonezero::Isa;
  for (const Isa isa : stonezero::supported_isas()) {
    if (isa != Isa::kAvx2Pext) stonezero::report_all(isa);  // whose kernels are AVX2's
  }
}
