// On Highway, since Eigen has no products of bytes. All the arrays are aligned.
#include <cstddef>

#include "nn/kernels/byte_products.h"
#include "nn/kernels/kernels.h"

// NOLINTBEGIN(*-avoid-c-arrays)
HWY_BEFORE_NAMESPACE();
namespace stonezero::STONEZERO_ISA {
namespace {

using ShortTag = hn::Repartition<int16_t, WordTag>;
using FloatTag = hn::Repartition<float, WordTag>;
using Shorts = hn::Vec<ShortTag>;
using Floats = hn::Vec<FloatTag>;

constexpr ptrdiff_t kShorts = sizeof(Shorts) / 2;  // in a register
constexpr ptrdiff_t kWords = sizeof(Words) / 4;
// Sums to keep apart for a lone position, to hide their latency.
constexpr int kChains = kWords == 16 ? 4 : 1;

Shorts load(const int16_t* from) { return hn::Load(ShortTag(), from); }
Floats load(const float* from) { return hn::Load(FloatTag(), from); }
void store(int16_t* to, Shorts x) { hn::Store(x, ShortTag(), to); }

// Negative numbers become 0.
template <class Vector>
void store_bytes(uint8_t* to, Vector x) {
  const hn::Rebind<uint8_t, hn::DFromV<Vector>> bytes;
  hn::Store(hn::DemoteTo(bytes, x), bytes, to);
}

template <class Vector>
auto largest(Vector x) {
  return hn::GetLane(hn::MaxOfLanes(hn::DFromV<Vector>(), x));
}

template <int Registers>
Shorts sum_block(const int16_t* table, Rows rows, const int16_t* start, Shorts top, int16_t* out) {
  Shorts sums[Registers];
  for (int i = 0; i < Registers; ++i) sums[i] = load(start + (i * kShorts));
  for (int k = 0; k < rows.count; ++k) {
    const int16_t* row = table + (ptrdiff_t{rows.indices[k]} * rows.width);
    for (int i = 0; i < Registers; ++i) sums[i] = hn::Add(sums[i], load(row + (i * kShorts)));
  }
  for (int i = 0; i < Registers; ++i) {
    store(out + (i * kShorts), sums[i]);
    top = hn::Max(top, sums[i]);
  }
  return top;
}

[[gnu::flatten]] float sum_rows(const int16_t* table, Rows rows, const int16_t* start,
                                int16_t* sums, uint8_t* out) {
  Shorts top = hn::Set(ShortTag(), kTopByte + 1);  // so that the factor below fits
  ptrdiff_t at = 0;
  for (; at + (8 * kShorts) <= rows.width; at += 8 * kShorts) {
    top = sum_block<8>(table + at, rows, start + at, top, sums + at);
  }
  for (; at < rows.width; at += 2 * kShorts) {
    top = sum_block<2>(table + at, rows, start + at, top, sums + at);
  }
  const int factor = (kTopByte << 15) / largest(top);  // in units of 2^-15
  const Shorts factors = hn::Set(ShortTag(), static_cast<int16_t>(factor));
  for (at = 0; at < rows.width; at += kShorts) {
    store_bytes(out + at, hn::MulFixedPoint15(load(sums + at), factors));  // this is the ReLU too
  }
  return 0x1p15F / static_cast<float>(factor);
}

template <int Registers>
void add_byte_block(const int8_t* table, Rows rows, const int16_t* multiples, int16_t* out) {
  const hn::Rebind<int8_t, ShortTag> bytes;
  Shorts sums[Registers];
  for (Shorts& sum : sums) sum = hn::Zero(ShortTag());
  for (int k = 0; k < rows.count; ++k) {
    const int8_t* row = table + (ptrdiff_t{rows.indices[k]} * rows.width);
    for (int i = 0; i < Registers; ++i) {
      sums[i] = hn::Add(sums[i], hn::PromoteTo(ShortTag(), hn::Load(bytes, row + (i * kShorts))));
    }
  }
  for (int i = 0; i < Registers; ++i) {
    const Shorts terms = hn::Mul(sums[i], load(multiples + (i * kShorts)));
    store(out + (i * kShorts), hn::Add(load(out + (i * kShorts)), terms));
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
  Words tops = hn::Set(WordTag(), 1 << 28);  // 2^-95, so that the factor is finite
  for (ptrdiff_t at = 0; at < width; at += kWords) {
    tops = hn::Max(tops, hn::BitCast(WordTag(), load(x + at)));
  }
  const float top = hn::GetLane(hn::BitCast(FloatTag(), hn::MaxOfLanes(WordTag(), tops)));
  const Floats factor = hn::Set(FloatTag(), kTopByte / top);
  for (ptrdiff_t at = 0; at < width; at += kWords) {
    store_bytes(out + at, hn::NearestInt(hn::Mul(load(x + at), factor)));
  }
  return top / kTopByte;
}

// Four bytes, in every lane.
Words spread(const uint8_t* x) {
  int32_t bytes = 0;
  __builtin_memcpy(&bytes, x, 4);
  return hn::Set(WordTag(), bytes);
}

// `Registers` of a layer's outputs, for a few positions or squares. Integer sums are exact in any
// order, so an answer does not depend on its company.
template <int Count, int Registers, int Apart = Count == 1 ? kChains : 1>
class Product {
 public:
  Product(const ByteLayer& layer, ptrdiff_t first_output) : layer_(layer), first_(first_output) {}

  // Takes in `count` inputs from `first_input` on, which x holds in rows `stride` apart.
  void add(const uint8_t* x, ptrdiff_t stride, ptrdiff_t first_input, ptrdiff_t count) {
    const int8_t* weights = weights_from(first_input);
    for (const uint8_t* end = x + count; x != end;
         x += ptrdiff_t{4} * Apart, weights += ptrdiff_t{64} * Apart) {
#pragma GCC unroll 8
      for (ptrdiff_t row = 0; row < ptrdiff_t{Apart} * Count; ++row) {
        const ptrdiff_t input = 4 * (row / Count);
        const Words inputs = spread(x + ((row % Count) * stride) + input);
#pragma GCC unroll 8
        for (ptrdiff_t i = 0; i < Registers; ++i) {
          Sums& sum = sums_[(row * Registers) + i];
          sum = add_products(sum, inputs, fours(weights + (16 * input), i));
        }
      }
    }
  }

  // The same for whole blocks of 16 inputs.
  void add_blocks(const uint8_t* x, ptrdiff_t stride, ptrdiff_t first_input, ptrdiff_t count) {
    if constexpr (kSumsBlocks) {
      static_assert(Count == 1);
      const int8_t* weights = weights_from(first_input);
      for (const uint8_t* end = x + count; x != end; x += 16, weights += 256) {
        const Block inputs = {spread(x), spread(x + 4), spread(x + 8), spread(x + 12)};
#pragma GCC unroll 8
        for (ptrdiff_t i = 0; i < Registers; ++i) {
          sums_[i] = add_block(sums_[i], inputs,
                               {fours(weights, i), fours(weights + 64, i), fours(weights + 128, i),
                                fours(weights + 192, i)});
        }
      }
    } else {
      add(x, stride, first_input, count);
    }
  }

  // step_of(row) is its inputs' step. `skip` is optional, and laid out like `out`.
  template <class StepOf>
  void write(const StepOf& step_of, const float* skip, ptrdiff_t stride, float* out) const {
#pragma GCC unroll 16
    for (ptrdiff_t k = 0; k < ptrdiff_t{Count} * Registers; ++k) {
      Sums sum = sums_[k];
#pragma GCC unroll 4
      for (ptrdiff_t chain = 1; chain < Apart; ++chain) sum += sums_[k + (chain * Registers)];
      const ptrdiff_t output = first_ + ((k % Registers) * kWords);
      const ptrdiff_t place = ((k / Registers) * stride) + output;
      const Floats step =
          hn::Mul(load(layer_.steps + output), hn::Set(FloatTag(), step_of(k / Registers)));
      const Words whole{reinterpret_cast<decltype(Words::raw)>(sum)};
      Floats y = hn::MulAdd(hn::ConvertTo(FloatTag(), whole), step, load(layer_.bias + output));
      if (skip != nullptr) y = hn::Add(y, load(skip + place));
      hn::Store(hn::Max(hn::Zero(FloatTag()), y), FloatTag(), out + place);
    }
  }

 private:
  const int8_t* weights_from(ptrdiff_t input) const {
    return layer_.weights + (first_ / 16 * 16 * layer_.inputs) + (16 * input) + (4 * (first_ % 16));
  }

  // Four inputs' weights for register i of the outputs. `weights` is those for register 0.
  Words fours(const int8_t* weights, ptrdiff_t i) const {
    const ptrdiff_t output = i * kWords;
    const ptrdiff_t at = (output / 16 * 16 * layer_.inputs) + (4 * (output % 16));
    return hn::BitCast(WordTag(), hn::Load(hn::Repartition<int8_t, WordTag>(), weights + at));
  }

  ByteLayer layer_;
  ptrdiff_t first_;
  Sums sums_[Apart * Count * Registers] = {};
};

// Calls work<Size>(first) over `count` things, in the largest of the sizes that fit.
template <int... Sizes, class Work>
void in_blocks(ptrdiff_t count, const Work& work) {
  ptrdiff_t first = 0;
  (..., [&] {
    for (; first + Sizes <= count; first += Sizes) work.template operator()<Sizes>(first);
  }());
}

// Lists where each group of four inputs begins, unless all four are zero. Returns their number.
int list_groups(const uint8_t* x, int inputs, uint16_t* starts) {
  int count = 0;
  for (int first = 0; first < inputs; first += 256) {
    uint64_t used = 0;
    for (int at = 0; at < 256 && first + at < inputs; at += 4 * kWords) {
      const Words fours = hn::Load(WordTag(), reinterpret_cast<const int32_t*>(x + first + at));
      uint64_t bits = 0;
      hn::StoreMaskBits(WordTag(), hn::Gt(fours, hn::Zero(WordTag())),
                        reinterpret_cast<uint8_t*>(&bits));
      used |= bits << (at / 4);
    }
    if (inputs - first < 256) used &= (uint64_t{1} << ((inputs - first) / 4)) - 1;
    for (; used != 0; used &= used - 1) {
      starts[count++] = static_cast<uint16_t>(first + (4 * __builtin_ctzll(used)));
    }
  }
  return count;
}

// After ReLU, most of a trained net's units are zero. This takes positions one at a time, for as
// long as skipping their zeros pays, and returns how many it took.
int multiply_sparse(const ByteLayer& layer, const uint8_t* x, const float* steps, int positions,
                    ptrdiff_t stride, float* out) {
  constexpr int kLeastInputs = 128;
  constexpr int kMostInputs = 4096;
  if (layer.inputs < kLeastInputs || layer.inputs > kMostInputs) return 0;
  uint16_t starts[kMostInputs / 4];
  for (int position = 0; position < positions; ++position, x += stride, out += stride) {
    // Four positions share their loads of the weights, which is what limits VNNI.
    const bool few = positions - position < 4;
    if (!few && kWords == 16) return position;
    const int count = list_groups(x, layer.inputs, starts);
    if (16 * count > (few ? 3 : 2) * layer.inputs) return position;
    in_blocks<8 * kWords, 4 * kWords, 16>(layer.outputs, [&]<int Outputs>(ptrdiff_t output) {
      Product<1, Outputs / kWords, 1> product(layer, output);
      for (int i = 0; i < count; ++i) product.add(x + starts[i], stride, starts[i], 4);
      product.write([&](ptrdiff_t /*row*/) { return steps[position]; }, nullptr, stride, out);
    });
  }
  return positions;
}

[[gnu::flatten]] void multiply(const ByteLayer& layer, const uint8_t* x, const float* steps,
                               int positions, int stride, float* out) {
  const ptrdiff_t done = multiply_sparse(layer, x, steps, positions, stride, out);
  // All positions pass a strip of the weights while it is in the nearest cache.
  const auto strip = [&]<int Outputs>(ptrdiff_t output) {
    // A block's inputs take four registers, which leaves room for one position's sums.
    in_blocks<kSumsBlocks ? 1 : 4, 1>(positions - done, [&]<int Positions>(ptrdiff_t later) {
      const ptrdiff_t first = done + later;
      Product<Positions, Outputs / kWords> product(layer, output);
      product.add_blocks(x + (first * stride), stride, 0, layer.inputs);
      product.write([&](ptrdiff_t row) { return steps[first + row]; }, nullptr, stride,
                    out + (first * stride));
    });
  };
  if constexpr (kWords >= 8) {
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
  // So are its files, which a lone square can skip too.
  const ptrdiff_t left = Squares == 1 && file == 0 ? grid.channels : 0;
  const ptrdiff_t right = Squares == 1 && file + 1 == grid.files ? grid.channels : 0;
  for (ptrdiff_t line = rank == 0 ? 1 : 0; line < end; ++line) {
    product.add_blocks(x + corner + (line * grid.rank_stride) + left, grid.channels,
                       (line * run) + left, run - left - right);
  }
  const ptrdiff_t square = corner + grid.rank_stride + grid.channels;
  product.write([step](ptrdiff_t /*square*/) { return step; },
                skip == nullptr ? nullptr : skip + square, grid.channels, out + square);
}

void convolve(Grid grid, const uint8_t* x, float step, const ByteLayer& layer, const float* skip,
              float* out) {
  in_blocks<kWords >= 8 ? 32 : 16, 16>(layer.outputs, [&]<int Outputs>(ptrdiff_t output) {
    for (ptrdiff_t rank = 0; rank < grid.ranks; ++rank) {
      const auto block = [&]<int Squares>(ptrdiff_t file) {
        convolve_block<Squares, Outputs>(grid, x, step, layer, skip, out, rank, file, output);
      };
      if constexpr (kWords == 16) {
        in_blocks<8, 7, 4, 1>(grid.files, block);
      } else if constexpr (kSumsBlocks) {
        in_blocks<1>(grid.files, block);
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
HWY_AFTER_NAMESPACE();
// NOLINTEND(*-avoid-c-arrays)
