// The trunk in 16-bit fixed point, on Highway. All the arrays are aligned.
#include <cstddef>

#include "nn/cell/kernels.h"
#include "nn/kernels/byte_products.h"

// NOLINTBEGIN(*-avoid-c-arrays)
HWY_BEFORE_NAMESPACE();
namespace stonezero::STONEZERO_ISA {
namespace {

using namespace cell;
using Index = ptrdiff_t;
using ShortTag = hn::Repartition<int16_t, WordTag>;
using HalfTag = hn::Half<ShortTag>;
using FloatTag = hn::Repartition<float, WordTag>;
using Shorts = hn::Vec<ShortTag>;
using Floats = hn::Vec<FloatTag>;

constexpr Index kShorts = sizeof(Shorts) / 2;  // in a register
constexpr Index kWords = kShorts / 2;
constexpr Index kSums = kSlab / kWords;
constexpr Index kRowsAtOnce = kSums == 2 ? 9 : 1 + (2 * static_cast<int>(kSums == 4));
constexpr float kOne = 32'767;  // of a factor

Shorts load(const int16_t* from) { return hn::Load(ShortTag(), from); }
Floats load(const float* from) { return hn::Load(FloatTag(), from); }
void store(int16_t* to, Shorts x) { hn::Store(x, ShortTag(), to); }
void add_to(int16_t* to, Shorts x) { store(to, hn::SaturatedAdd(load(to), x)); }
Shorts factor(float share) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is positive, and lround would be a call
  return hn::Set(ShortTag(), static_cast<int16_t>((kOne * share) + 0.5F));
}
Floats all(float x) { return hn::Set(FloatTag(), x); }
Floats to_floats(const int16_t* from) {
  return hn::ConvertTo(FloatTag(), hn::PromoteTo(WordTag(), hn::Load(HalfTag(), from)));
}

template <int KnownChannels>
class Trunk {
 public:
  Trunk(const Grid& grid, const Position& position, const ShortActivations& scratch)
      : grid_(grid),
        position_(position),
        board_(scratch.board),
        gathered_(scratch.gathered),
        groups_(scratch.groups) {}

  void run(const Tensors& weights, const ShortTensors& shorts, float* out) const {
    const Index c = channels();
    stem(shorts);
    for (Index block = 0; block < grid_.blocks; ++block) {
      alignas(64) int32_t starts[kMostChannels];
      pool();
      start_sums(weights.pool + (block * c * c), weights.mix_bias + (block * c),
                 shorts.mix_bits[block], starts);
      gather(shorts.gather + (block * kSources * c));
      mix(shorts.mix + (block * c * c), starts, shorts.mix_bits[block]);
      clear_holes();
    }
    const Floats step = all(1.0F / (1 << kBoardBits));
    for (Index square = 0; square < grid_.squares; ++square) {
      const Index start = grid_.place_of[square] * c;
      for (Index k = 0; k < c; k += kWords)
        hn::Store(hn::Mul(to_floats(board_ + start + k), step), FloatTag(), out + start + k);
    }
  }

 private:
  Index channels() const { return KnownChannels > 0 ? KnownChannels : grid_.channels; }
  Index offset(int tap) const { return (((tap / 3) - 1) * Index{grid_.stride}) + (tap % 3) - 1; }
  Index first_row(int way) const {
    const Index diagonals = grid_.ranks + grid_.files - 1;
    return way < 2 ? Index{way} * grid_.ranks : ((way - 1) * diagonals) + 1;
  }

  void clear_holes() const {
    for (Index i = 0; i < grid_.hole_count; ++i) {
      for (Index k = 0; k < channels(); k += kShorts)
        store(board_ + (grid_.holes[i] * channels()) + k, hn::Zero(ShortTag()));
    }
  }

  void stem(const ShortTensors& shorts) const {
    const Index c = channels();
    const Shorts ceiling =
        hn::Set(ShortTag(), static_cast<int16_t>((kCeiling * (1 << kStemBits)) - 1));
    for (Index k = 0; k < c; k += kShorts) {
      Shorts shared = hn::Zero(ShortTag());
      for (Index i = 0; i < position_.number_count; ++i) {
        shared = hn::SaturatedAdd(shared, load(shorts.inputs + (position_.numbers[i] * c) + k));
      }
      for (Index square = 0; square < grid_.squares; ++square) {
        store(board_ + (grid_.place_of[square] * c) + k,
              hn::SaturatedAdd(shared, load(shorts.stem_bias + (square * c) + k)));
      }
      for (Index i = 0; i < position_.mark_count; ++i) {
        add_to(board_ + (position_.marks[i].place * c) + k,
               load(shorts.inputs + (position_.marks[i].row * c) + k));
      }
      for (Index square = 0; square < grid_.squares; ++square) {
        const Index place = grid_.place_of[square];
        Shorts sum = load(board_ + (place * c) + k);
#pragma GCC unroll 9
        for (int tap = 0; tap < kTaps; ++tap) {
          const int16_t* rows = shorts.stem + (Index{tap} * grid_.codes * c) + k;
          sum = hn::SaturatedAdd(sum, load(rows + (position_.codes[place + offset(tap)] * c)));
        }
        sum = hn::Min(hn::Max(sum, hn::Zero(ShortTag())), ceiling);
        store(board_ + (place * c) + k, hn::ShiftLeft<kBoardBits - kStemBits>(sum));
      }
    }
    clear_holes();
  }

  void pool() const {
    const Index c = channels();
    const Shorts share = factor(grid_.line_share);
    for (Index i = 0; i < (grid_.lines + position_.chains) * c; i += kShorts)
      store(groups_ + i, hn::Zero(ShortTag()));
    for (Index k = 0; k < c; k += kShorts) {
      for (Index rank = 0; rank < grid_.ranks; ++rank) {
        const int16_t* x = board_ + (grid_.place_of[rank * grid_.files] * c) + k;
        int16_t* files = groups_ + (first_row(1) * c) + k;
        int16_t* falling = groups_ + ((first_row(2) + rank) * c) + k;
        int16_t* rising = groups_ + ((first_row(3) + grid_.ranks - 1 - rank) * c) + k;
        Shorts sum = hn::Zero(ShortTag());
        for (Index i = 0; i < grid_.files * c; i += c) {
          const Shorts part = hn::MulFixedPoint15(load(x + i), share);
          sum = hn::SaturatedAdd(sum, part);
          add_to(files + i, part);
          add_to(falling + i, part);
          add_to(rising + i, part);
        }
        store(groups_ + (rank * c) + k, sum);
      }
    }
    for (Index i = 0; i < position_.stone_count; ++i) {
      const Index place = position_.stones[i];
      const Index chain = position_.chain_of[place];
      const Shorts part = factor(position_.shares[chain]);
      for (Index k = 0; k < c; k += kShorts) {
        add_to(groups_ + ((grid_.lines + chain) * c) + k,
               hn::MulFixedPoint15(load(board_ + (place * c) + k), part));
      }
    }
  }

  // What the board's mean and the bias add to each output of `mix`, with a half for the rounding.
  void start_sums(const float* weights, const float* bias, int bits, int32_t* out) const {
    const Index c = channels();
    alignas(64) float mean[kMostChannels];
    const Floats step =
        all(1 / (grid_.line_share * static_cast<float>(grid_.squares << kBoardBits)));
    for (Index k = 0; k < c; k += kWords) {
      Floats sum = hn::Zero(FloatTag());
      for (Index rank = 0; rank < grid_.ranks; ++rank)
        sum = hn::Add(sum, to_floats(groups_ + (rank * c) + k));
      hn::Store(hn::Mul(sum, step), FloatTag(), mean + k);
    }
    constexpr float kMost = 0x1p30F;
    for (Index k = 0; k < c; k += kWords) {
      Floats sums[4] = {load(bias + k), all(0.5F / (1 << kBoardBits)), all(0), all(0)};
      for (Index input = 0; input < c; input += 4) {
#pragma GCC unroll 4
        for (Index i = 0; i < 4; ++i) {
          sums[i] = hn::Add(sums[i],
                            hn::Mul(all(mean[input + i]), load(weights + ((input + i) * c) + k)));
        }
      }
      const Floats sum = hn::Mul(hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3])),
                                 all(static_cast<float>(1 << (kBoardBits + bits))));
      hn::Store(hn::NearestInt(hn::Min(hn::Max(sum, all(-kMost)), all(kMost))), WordTag(), out + k);
    }
  }

  void gather(const int16_t* sources) const {
    const Index c = channels();
    for (Index k = 0; k < c; k += kShorts) {
      int16_t* groups = groups_ + k;
      for (int way = 0; way <= kLineWays; ++way) {
        const Shorts weight = load(sources + ((kTaps + way) * c) + k);
        const Index end = way < kLineWays ? first_row(way + 1) : grid_.lines + position_.chains;
        for (Index i = first_row(way) * c; i < end * c; i += c)
          store(groups + i, hn::MulFixedPoint15(load(groups + i), weight));
      }
      Shorts taps[kTaps];
      for (Index tap = 0; tap < kTaps; ++tap) taps[tap] = load(sources + (tap * c) + k);
      const int16_t* files = groups + (first_row(1) * c);
      const int16_t* chains = groups + (grid_.lines * c);
      for (Index rank = 0, square = 0; rank < grid_.ranks; ++rank) {
        const Shorts own = load(groups + (rank * c));
        const int16_t* falling = groups + ((first_row(2) + rank) * c);
        const int16_t* rising = groups + ((first_row(3) + grid_.ranks - 1 - rank) * c);
        for (Index i = 0, place = grid_.place_of[square]; i < grid_.files * c; i += c, ++place) {
          Shorts sum =
              hn::Add(hn::Add(own, load(files + i)), hn::Add(load(falling + i), load(rising + i)));
          sum = hn::Add(sum, load(chains + (position_.chain_of[place] * c)));
#pragma GCC unroll 9
          for (int tap = 0; tap < kTaps; ++tap) {
            sum = hn::Add(sum, hn::MulFixedPoint15(load(board_ + ((place + offset(tap)) * c) + k),
                                                   taps[tap]));
          }
          store(gathered_ + (square++ * c) + k, sum);
        }
      }
    }
  }

  // To one slab of a square. Saturation is the clipping at the ceiling.
  static HWY_INLINE void add_branch(const Sums (&sums)[kSums], int bits, int16_t* x) {
    const auto narrowed = [&](Sums some) {
      Words words;
      __builtin_memcpy(&words.raw, &some, sizeof some);
      return hn::DemoteTo(HalfTag(), hn::ShiftRightSame(words, bits));
    };
#pragma GCC unroll 4
    for (Index p = 0; p < kSums; p += 2, x += kShorts) {
      const Shorts branch = hn::Combine(ShortTag(), narrowed(sums[p + 1]), narrowed(sums[p]));
      store(x, hn::Max(hn::SaturatedAdd(load(x), branch), hn::Zero(ShortTag())));
    }
  }

  void mix(const int16_t* weights, const int32_t* starts, int bits) const {
    const Index c = channels();
    for (Index square = 0; square < grid_.squares; square += kRowsAtOnce) {
      for (Index first = 0; first < c; first += kSlab) {
        Sums sums[kRowsAtOnce][kSums];
#pragma GCC unroll 9
        for (auto& row : sums) {
#pragma GCC unroll 8
          for (Index p = 0; p < kSums; ++p)
            __builtin_memcpy(&row[p], starts + first + (p * kWords), sizeof(Sums));
        }
#pragma GCC unroll 1
        for (Index input = 0; input < c; input += 2) {
#pragma GCC unroll 9
          for (Index i = 0; i < kRowsAtOnce; ++i) {
            int32_t pair = 0;
            __builtin_memcpy(&pair, gathered_ + ((square + i) * c) + input, sizeof pair);
#pragma GCC unroll 8
            for (Index p = 0; p < kSums; ++p) {
              const Shorts pairs = load(weights + (input * c) + (2 * first) + (p * kShorts));
              sums[i][p] = add_pair_products(sums[i][p], hn::Set(WordTag(), pair),
                                             hn::BitCast(WordTag(), pairs));
            }
          }
        }
#pragma GCC unroll 9
        for (Index i = 0; i < kRowsAtOnce; ++i) {
          add_branch(sums[i], bits, board_ + (grid_.place_of[square + i] * c) + first);
        }
      }
    }
  }

  Grid grid_;
  Position position_;
  int16_t* board_;
  int16_t* gathered_;
  int16_t* groups_;
};

void trunk(const Grid& grid, const Position& position, const Tensors& weights,
           const ShortTensors& shorts, const ShortActivations& scratch, float* board) {
  grid.channels == kSlab ? Trunk<kSlab>(grid, position, scratch).run(weights, shorts, board)
                         : Trunk<0>(grid, position, scratch).run(weights, shorts, board);
}

}  // namespace

extern const cell::IntegerTrunk kCellIntegers;
const cell::IntegerTrunk kCellIntegers = trunk;

}  // namespace stonezero::STONEZERO_ISA
HWY_AFTER_NAMESPACE();
// NOLINTEND(*-avoid-c-arrays)
