// The trunk in 16-bit fixed point, on Highway. All the arrays are aligned.
#include "nn/cell/layout.h"
#include "nn/kernels/byte_products.h"

// NOLINTBEGIN(*-avoid-c-arrays)
HWY_BEFORE_NAMESPACE();
namespace stonezero::STONEZERO_ISA {
namespace {

using namespace cell_kernels;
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
Shorts plus(Shorts a, Shorts b) { return hn::SaturatedAdd(a, b); }
void add_to(int16_t* to, Shorts x) { store(to, plus(load(to), x)); }
// With saturation. Highway's own function for this order is newer than Debian's version.
Shorts narrowed(Words low, Words high) {
  const Shorts mixed = hn::ReorderDemote2To(ShortTag(), low, high);  // four of each in turn
  if constexpr (kShorts == 8) return mixed;
  const hn::Repartition<int64_t, WordTag> fours;
  alignas(64) static constexpr int64_t kOrders[2][8] = {{0, 2, 1, 3}, {0, 2, 4, 6, 1, 3, 5, 7}};
  return hn::BitCast(ShortTag(),
                     hn::TableLookupLanes(hn::BitCast(fours, mixed),
                                          hn::SetTableIndices(fours, kOrders[kShorts / 32])));
}
Shorts factor(float share) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is positive, and lround would be a call
  return hn::Set(ShortTag(), static_cast<int16_t>((kOne * share) + 0.5F));
}
Floats all(float x) { return hn::Set(FloatTag(), x); }
Floats to_floats(const int16_t* from) {
  return hn::ConvertTo(FloatTag(), hn::PromoteTo(WordTag(), hn::Load(HalfTag(), from)));
}

// Its functions copy what they loop over, since a vector's store may alias any member.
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
      pool_lines();
      pool_chains();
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

  void clear_holes() const {
    for (Index i = 0; i < grid_.hole_count; ++i) {
      for (Index k = 0; k < channels(); k += kShorts)
        store(board_ + (grid_.holes[i] * channels()) + k, hn::Zero(ShortTag()));
    }
  }

  HWY_NOINLINE void stem(const ShortTensors& shorts) const {
    const Index c = channels();
    const Grid grid = grid_;
    const Position position = position_;
    const Shorts ceiling =
        hn::Set(ShortTag(), static_cast<int16_t>((kCeiling * (1 << kStemBits)) - 1));
    for (Index k = 0; k < c; k += kShorts) {
      int16_t* const board = board_ + k;
      const int16_t* const inputs = shorts.inputs + k;
      const int16_t* bias = shorts.stem_bias + k;
      const int16_t* taps[kTaps];
      for (Index tap = 0; tap < kTaps; ++tap) taps[tap] = shorts.stem + (tap * grid.codes * c) + k;
      Shorts shared = hn::Zero(ShortTag());
      for (Index i = 0; i < position.number_count; ++i)
        shared = plus(shared, load(inputs + (position.numbers[i] * c)));
      for (Index rank = 0; rank < grid.ranks; ++rank) {
        const Index first = grid.place_of[rank * grid.files];
        // A column of three codes adds to its own square and to those on either side.
        const auto column = [&](Index place, Index side) {
          const auto row = [&](Index tap, Index at) {
            return load(taps[tap] + (position.codes[at] * c));
          };
          return plus(plus(row(side, place - grid.stride), row(3 + side, place)),
                      row(6 + side, place + grid.stride));
        };
        Shorts begun = plus(column(first - 1, 0), column(first, 1));
        Shorts next = column(first, 0);
        for (Index place = first; place < first + grid.files; ++place, bias += c) {
          const Shorts sum = plus(plus(begun, column(place + 1, 2)), plus(shared, load(bias)));
          begun = plus(next, column(place + 1, 1));
          next = column(place + 1, 0);
          store(board + (place * c), sum);
        }
      }
      for (Index i = 0; i < position.mark_count; ++i)
        add_to(board + (position.marks[i].place * c), load(inputs + (position.marks[i].row * c)));
      for (Index i = grid.stride * c; i < (grid.ranks + 1) * c * grid.stride; i += c) {
        const Shorts sum = hn::Min(hn::Max(load(board + i), hn::Zero(ShortTag())), ceiling);
        store(board + i, hn::ShiftLeft<kBoardBits - kStemBits>(sum));
      }
    }
    clear_holes();
  }

  // Three ranks at a time, so that a line's sum is stored a third as often. The frame's zeros stand
  // in for those past the last.
  HWY_NOINLINE void pool_lines() const {
    const Index c = channels();
    const Grid grid = grid_;
    const Shorts share = factor(grid.line_share);
    const Shorts zero = hn::Zero(ShortTag());
    for (Index k = 0; k < c; k += kShorts) {
      const int16_t* const board = board_ + k;
      int16_t* const groups = groups_ + k;
      for (Index i = 0; i < grid.lines * c; i += c) store(groups + i, zero);
      for (Index rank = 0; rank < grid.ranks; rank += 3) {
        const int16_t* rows[3];
        for (Index i = 0; i < 3; ++i)
          rows[i] =
              board + (rank + i < grid.ranks ? grid.place_of[(rank + i) * grid.files] * c : 0);
        int16_t* const files = groups + (first_row(grid, 1) * c);
        int16_t* const falling = groups + ((first_row(grid, 2) + rank) * c);
        int16_t* const rising = groups + ((first_row(grid, 3) + grid.ranks - 3 - rank) * c);
        Shorts ranks[3] = {zero, zero, zero};
        Shorts falls[2] = {zero, zero};  // for the next two lines of their way
        Shorts rises[2] = {zero, zero};
        const Index end = grid.files * c;
        for (Index i = 0; i < end; i += c) {
          Shorts x[3];
          for (Index j = 0; j < 3; ++j)
            ranks[j] = plus(ranks[j], x[j] = hn::MulFixedPoint15(load(rows[j] + i), share));
          add_to(files + i, plus(plus(x[0], x[1]), x[2]));
          add_to(falling + i, plus(x[0], falls[0]));
          falls[0] = plus(x[1], falls[1]);
          falls[1] = x[2];
          add_to(rising + i, plus(x[2], rises[0]));
          rises[0] = plus(x[1], rises[1]);
          rises[1] = x[0];
        }
        for (Index j = 0; j < 2; ++j) {
          add_to(falling + end + (j * c), falls[j]);
          add_to(rising + end + (j * c), rises[j]);
        }
        for (Index j = 0; j < 3; ++j) add_to(groups + ((rank + j) * c), ranks[j]);
      }
    }
  }

  // As differences of running sums, which may wrap around, so that no sum waits on a store.
  HWY_NOINLINE void pool_chains() const {
    const hn::RebindToUnsigned<ShortTag> positive;
    const Index c = channels();
    const Position position = position_;
    for (Index k = 0; k < c; k += kShorts) {
      const int16_t* const board = board_ + k;
      int16_t* const running = gathered_ + k;  // which is free for now
      int16_t* const chains = groups_ + (grid_.lines * c) + k;
      Shorts sum = hn::Zero(ShortTag());
      for (Index i = 0; i < position.stone_count; ++i) {
        const Shorts share = hn::BitCast(ShortTag(), hn::Set(WordTag(), position.short_shares[i]));
        sum = hn::Add(sum, hn::MulFixedPoint15(load(board + (position.stones[i] * c)), share));
        store(running + (i * c), sum);
      }
      Shorts before = hn::Zero(ShortTag());
      for (Index chain = 1; chain < position.chains; ++chain) {
        sum = load(running + ((position.chain_ends[chain] - 1) * c));
        const auto mean = hn::BitCast(positive, hn::Sub(sum, before));
        store(chains + (chain * c),
              hn::BitCast(ShortTag(), hn::Min(mean, hn::Set(positive, INT16_MAX))));
        before = sum;
      }
    }
  }

  // What the board's mean and the bias add to each output of `mix`, with a half for the rounding.
  HWY_NOINLINE void start_sums(const float* weights, const float* bias, int bits,
                               int32_t* out) const {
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

  HWY_NOINLINE void gather(const int16_t* sources) const {
    const Index c = channels();
    const Grid grid = grid_;
    const uint16_t* const chain_of = position_.chain_of;
    for (Index k = 0; k < c; k += kShorts) {
      int16_t* const groups = groups_ + k;
      for (int way = 0; way <= kLineWays; ++way) {
        const Shorts weight = load(sources + ((kTaps + way) * c) + k);
        const Index end = end_row(grid, position_, way);
        for (Index i = first_row(grid, way) * c; i < end * c; i += c)
          store(groups + i, hn::MulFixedPoint15(load(groups + i), weight));
      }
      Shorts taps[kTaps];
      for (Index tap = 0; tap < kTaps; ++tap) taps[tap] = load(sources + (tap * c) + k);
      const int16_t* const files = groups + (first_row(grid, 1) * c);
      const int16_t* const chains = groups + (grid.lines * c);
      const Index up = grid.stride * c;
      int16_t* out = gathered_ + k;
      for (Index rank = 0; rank < grid.ranks; ++rank, out += grid.files * c) {
        const Index first = grid.place_of[rank * grid.files];
        const int16_t* const x = board_ + (first * c) + k;
        const Shorts own = load(groups + (rank * c));
        const int16_t* const falling = groups + ((first_row(grid, 2) + rank) * c);
        const int16_t* const rising = groups + ((first_row(grid, 3) + grid.ranks - 1 - rank) * c);
        Shorts near[3] = {load(x - up), load(x), load(x + up)};
        // A column of three squares adds to its own square and to those on either side.
        const auto column = [&](Index side) {
          return hn::Add(hn::Add(hn::MulFixedPoint15(near[0], taps[side]),
                                 hn::MulFixedPoint15(near[1], taps[3 + side])),
                         hn::MulFixedPoint15(near[2], taps[6 + side]));
        };
        Shorts begun = column(1);
        Shorts next = column(0);
        for (Index file = 0, i = 0; file < grid.files; ++file, i += c) {
          for (Index j = 0; j < 3; ++j) near[j] = load(x + i + c + ((j - 1) * up));
          Shorts sum =
              hn::Add(hn::Add(own, load(files + i)), hn::Add(load(falling + i), load(rising + i)));
          sum = hn::Add(sum, load(chains + (chain_of[first + file] * c)));
          store(out + i, hn::Add(hn::Add(sum, begun), column(2)));
          begun = hn::Add(next, column(1));
          next = column(0);
        }
      }
    }
  }

  // To one slab of a square. Saturation is the clipping at the ceiling.
  static HWY_INLINE void add_branch(const Sums (&sums)[kSums], Words bits, int16_t* x) {
    const auto shifted = [&](Sums some) {
      Words words;
      __builtin_memcpy(&words.raw, &some, sizeof some);
      return hn::Shr(words, bits);
    };
#pragma GCC unroll 4
    for (Index p = 0; p < kSums; p += 2, x += kShorts) {
      const Shorts branch = narrowed(shifted(sums[p]), shifted(sums[p + 1]));
      store(x, hn::Max(plus(load(x), branch), hn::Zero(ShortTag())));
    }
  }

  HWY_NOINLINE void mix(const int16_t* weights, const int32_t* starts, int bits) const {
    const Index c = channels();
    const Grid grid = grid_;
    const int16_t* const gathered = gathered_;
    int16_t* const board = board_;
    const Words shift = hn::Set(WordTag(), bits);
    for (Index square = 0; square < grid.squares; square += kRowsAtOnce) {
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
            __builtin_memcpy(&pair, gathered + ((square + i) * c) + input, sizeof pair);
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
          add_branch(sums[i], shift, board + (grid.place_of[square + i] * c) + first);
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
