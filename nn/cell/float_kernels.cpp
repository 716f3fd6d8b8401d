// In the compilers' vector types, since Eigen does not vectorize a selection.
#include <cstddef>

#include "nn/cell/kernels.h"
#include "nn/kernels/blocks.h"

// NOLINTBEGIN(*-avoid-c-arrays)
namespace stonezero::STONEZERO_ISA {
namespace {

using namespace cell;
using Index = ptrdiff_t;
using Packet [[gnu::vector_size(4 * kPacket)]] = float;

constexpr int kPackets = kSlab / kPacket;
// Rows of a product whose sums stay in registers.
constexpr int kRowsAtOnce =
    kPackets == 2 ? 9 : 1 + (2 * static_cast<int>(4 * kPackets <= kRegisters));

Packet& at(float* start) { return *reinterpret_cast<Packet*>(start); }
Packet at(const float* start) { return *reinterpret_cast<const Packet*>(start); }
Packet larger(Packet a, Packet b) { return a > b ? a : b; }
Packet clipped(Packet x) {
  const Packet ceiling = Packet{} + kCeiling;
  return larger(x < ceiling ? x : ceiling, Packet{});
}
// The slope before the clipping, from the one after it.
Packet gated(Packet slope, Packet output) {
  return output * (kCeiling - output) > 0 ? slope : Packet{};
}

template <int Size>
float sum_of(const float* numbers) {
  using Half [[gnu::vector_size(2 * Size)]] = float;
  const auto* halves = reinterpret_cast<const Half*>(numbers);
  const Half sum = halves[0] + halves[1];
  if constexpr (Size == 4) {
    return sum[0] + sum[1];
  } else {
    return sum_of<Size / 2>(reinterpret_cast<const float*>(&sum));
  }
}
float total(Packet x) { return sum_of<kPacket>(reinterpret_cast<const float*>(&x)); }

// Most nets have one slab, and their loops are tighter if the compiler knows so.
template <int KnownChannels>
class Pass {
 public:
  explicit Pass(const Grid& grid) : grid_(grid) {}

  void trunk(const Position& position, const Tensors& weights, const Activations& out) const {
    const Index c = channels();
    stem(position, weights, out.boards);
    for (Index block = 0; block < grid_.blocks; ++block) {
      const float* x = out.boards + (block * board_size());
      float* y = out.boards + ((block + 1) * board_size());
      float* groups = out.groups + (block * groups_size());
      float* weighted = out.groups + (grid_.blocks * groups_size());
      float* gathered = out.gathered + (block * grid_.tiled_squares * c);
      float* mean = out.means + (block * c);
      const float* sources = weights.gather + (block * kSources * c);
      pool(position, x, groups, mean);
      weigh(position, groups, sources, weighted);
      for (Index k = 0; k < c; k += kPacket) {
        Packet taps[kTaps];
        for (Index tap = 0; tap < kTaps; ++tap) taps[tap] = at(sources + (tap * c) + k);
        for_each_square(position, weighted + k, [&](Index square, Index place, Packet sum) {
#pragma GCC unroll 9
          for (int tap = 0; tap < kTaps; ++tap)
            sum += taps[tap] * at(x + ((place + offset(tap)) * c) + k);
          at(gathered + (square * c) + k) = sum;
        });
      }
      alignas(64) float shift[kMostChannels];
      dense(mean, weights.pool + (block * c * c), weights.mix_bias + (block * c), c, shift);
      multiply(gathered, weights.mix + (block * c * c), [&](Index i, Index k, Packet sum) {
        at(y + i) = clipped(sum + at(shift + k) + at(x + i));
      });
      clear_holes(y);
    }
  }

  void heads(const Tensors& weights, Actions actions, float* board, float* pooled,
             float* logits) const {
    const Index c = channels();
    for (Index k = 0; k < c; k += kPacket) {
      Packet sum{};
      Packet top{};
      for (Index square = 0; square < grid_.squares; ++square) {
        const Packet x = at(board + (grid_.place_of[square] * c) + k);
        sum += x;
        top = larger(top, x);
      }
      at(pooled + k) = sum * (kMeanGain / static_cast<float>(grid_.squares));
      at(pooled + c + k) = top * kTopGain;
    }
    float* summary = board + summary_start();
    dense(pooled, weights.summary, weights.summary_bias, 2 * c, summary);
    for (Index k = 0; k < 2 * c; k += kPacket) at(summary + k) = larger(at(summary + k), Packet{});
    for (Index i = 0; i < actions.count; ++i) {
      const Site site = actions.sites[actions.legal[i]];
      const float* row = weights.policy + (2 * c * site.kind);
      Packet sum{};
      for (Index k = 0; k < c; k += kPacket) {
        sum += (at(row + k) * at(board + (site.from * c) + k)) +
               (at(row + c + k) * at(board + (site.to * c) + k));
      }
      logits[i] = total(sum) + weights.policy_bias[actions.legal[i]];
    }
  }

  void backward(const Position& position, const Tensors& weights, Actions actions,
                const Activations& forward, const Slopes& slopes, const Tensors& gradients) const {
    alignas(64) float everywhere[kMostChannels];  // a slope that all squares share
    const float* last = forward.boards + (grid_.blocks * board_size());
    back_through_heads(weights, actions, last, slopes, gradients);
    back_through_summary(weights, last, forward.pooled, slopes, gradients, everywhere);
    for (Index block = grid_.blocks; block-- > 0;) {
      back_through_block(block, position, weights, forward, slopes, gradients, everywhere);
    }
    back_through_stem(position, forward.boards, slopes, gradients, everywhere);
  }

 private:
  Index channels() const { return KnownChannels > 0 ? KnownChannels : grid_.channels; }
  Index board_size() const { return grid_.places * channels(); }
  Index groups_size() const { return grid_.group_rows * channels(); }
  Index summary_start() const { return board_size() - (2 * channels()); }
  Index offset(int tap) const { return (((tap / 3) - 1) * Index{grid_.stride}) + (tap % 3) - 1; }

  // The first row of each way's lines among the groups, and then that of the chains.
  Index first_row(int way) const {
    const Index diagonals = grid_.ranks + grid_.files - 1;
    return way < 2 ? Index{way} * grid_.ranks : ((way - 1) * diagonals) + 1;
  }
  Index end_row(const Position& position, int way) const {
    return way < kLineWays ? first_row(way + 1) : grid_.lines + position.chains;
  }

  void add(const float* from, float* to) const {
    for (Index k = 0; k < channels(); k += kPacket) at(to + k) += at(from + k);
  }

  void clear_holes(float* board) const {
    for (Index i = 0; i < grid_.hole_count; ++i) {
      for (Index k = 0; k < channels(); k += kPacket)
        at(board + (grid_.holes[i] * channels()) + k) = Packet{};
    }
  }

  // out = x @ weights + bias, where all are so wide.
  static void dense(const float* x, const float* weights, const float* bias, Index width,
                    float* out) {
    for (Index first = 0; first < width; first += kSlab) {
      Packet sums[2][kPackets] = {};
      for (Index input = 0; input < width; input += 2) {
        for (Index half = 0; half < 2; ++half) {
          const float* row = weights + ((input + half) * width) + first;
          for (Index p = 0; p < kPackets; ++p)
            sums[half][p] += x[input + half] * at(row + (p * kPacket));
        }
      }
      for (Index p = 0, k = first; p < kPackets; ++p, k += kPacket)
        at(out + k) = sums[0][p] + sums[1][p] + at(bias + k);
    }
  }

  // The reverse, from the output's slope. It replaces the input's.
  static void back_through_dense(const float* x, const float* weights, const float* slope,
                                 Index width, float* gradient, float* bias_gradient,
                                 float* x_slope) {
    for (Index k = 0; k < width; k += kPacket) at(bias_gradient + k) += at(slope + k);
    for (Index input = 0; input < width; ++input) {
      Packet sum{};
      for (Index k = 0; k < width; k += kPacket) {
        at(gradient + (input * width) + k) += x[input] * at(slope + k);
        sum += at(weights + (input * width) + k) * at(slope + k);
      }
      x_slope[input] = total(sum);
    }
  }

  // Calls use(where it is in a board, its first channel, a packet of rows @ weights).
  template <class Use>
  void multiply(const float* rows, const float* weights, const Use& use) const {
    const Index c = channels();
    for (Index square = 0; square < grid_.squares; square += kRowsAtOnce) {
      for (Index first = 0; first < c; first += kSlab) {
        Packet sums[kRowsAtOnce][kPackets] = {};
#pragma GCC unroll 2
        for (Index input = 0; input < c; ++input) {
#pragma GCC unroll 9
          for (Index i = 0; i < kRowsAtOnce; ++i) {
#pragma GCC unroll 8
            for (Index p = 0; p < kPackets; ++p) {
              sums[i][p] += rows[((square + i) * c) + input] *
                            at(weights + (input * c) + first + (p * kPacket));
            }
          }
        }
#pragma GCC unroll 9
        for (Index i = 0; i < kRowsAtOnce; ++i) {
#pragma GCC unroll 8
          for (Index p = 0; p < kPackets; ++p) {
            const Index k = first + (p * kPacket);
            use((grid_.place_of[square + i] * c) + k, k, sums[i][p]);
          }
        }
      }
    }
  }

  // gradient += the transpose of `inputs` @ slopes. Both have a row for each square.
  void add_products(const float* inputs, const float* slopes, float* gradient) const {
    constexpr Index kInputs = kRegisters / kPackets / 2;
    const Index c = channels();
    for (Index input = 0; input < c; input += kInputs) {
      for (Index first = 0; first < c; first += kSlab) {
        Packet sums[kInputs][kPackets] = {};
        for (Index square = 0; square < grid_.squares; ++square) {
#pragma GCC unroll 8
          for (Index i = 0; i < kInputs; ++i) {
#pragma GCC unroll 8
            for (Index p = 0; p < kPackets; ++p) {
              sums[i][p] += inputs[(square * c) + input + i] *
                            at(slopes + (square * c) + first + (p * kPacket));
            }
          }
        }
#pragma GCC unroll 8
        for (Index i = 0; i < kInputs; ++i) {
#pragma GCC unroll 8
          for (Index p = 0; p < kPackets; ++p)
            at(gradient + ((input + i) * c) + first + (p * kPacket)) += sums[i][p];
        }
      }
    }
  }

  void stem(const Position& position, const Tensors& weights, float* board) const {
    const Index c = channels();
    alignas(64) float shared[kMostChannels] = {};
    for (Index i = 0; i < position.number_count; ++i)
      add(weights.inputs + (position.numbers[i] * c), shared);
    for (Index square = 0; square < grid_.squares; ++square) {
      const Index place = grid_.place_of[square];
      const float* rows[kTaps];
#pragma GCC unroll 9
      for (int tap = 0; tap < kTaps; ++tap) {
        rows[tap] =
            weights.stem + (((tap * grid_.codes) + position.codes[place + offset(tap)]) * c);
      }
      for (Index k = 0; k < c; k += kPacket) {
        Packet sum = at(shared + k) + at(weights.stem_bias + (square * c) + k);
#pragma GCC unroll 9
        for (const float* row : rows) sum += at(row + k);
        at(board + (place * c) + k) = sum;
      }
    }
    for (Index i = 0; i < position.mark_count; ++i) {
      add(weights.inputs + (position.marks[i].row * c), board + (position.marks[i].place * c));
    }
    for (Index i = 0; i < summary_start(); i += kPacket) at(board + i) = clipped(at(board + i));
    clear_holes(board);
  }

  // Each group's sum times its share, and the board's mean.
  void pool(const Position& position, const float* board, float* groups, float* mean) const {
    const Index c = channels();
    for (Index i = 0; i < (grid_.lines + position.chains) * c; i += kPacket)
      at(groups + i) = Packet{};
    for (Index k = 0; k < c; k += kPacket) {
      Packet all{};
      for (Index rank = 0; rank < grid_.ranks; ++rank) {
        const float* x = board + (grid_.place_of[rank * grid_.files] * c) + k;
        float* files = groups + (first_row(1) * c) + k;
        float* falling = groups + ((first_row(2) + rank) * c) + k;
        float* rising = groups + ((first_row(3) + grid_.ranks - 1 - rank) * c) + k;
        Packet sum{};
        for (Index i = 0; i < grid_.files * c; i += c) {
          const Packet part = at(x + i) * grid_.line_share;
          sum += part;
          at(files + i) += part;
          at(falling + i) += part;
          at(rising + i) += part;
        }
        at(groups + (rank * c) + k) = sum;
        all += sum;
      }
      at(mean + k) = all / (grid_.line_share * static_cast<float>(grid_.squares));
    }
    for (Index i = 0; i < position.stone_count; ++i) {
      const Index place = position.stones[i];
      const Index chain = position.chain_of[place];
      for (Index k = 0; k < c; k += kPacket) {
        at(groups + ((grid_.lines + chain) * c) + k) +=
            position.shares[chain] * at(board + (place * c) + k);
      }
    }
  }

  // Each group times its way's weights among a block's `sources`.
  void weigh(const Position& position, const float* groups, const float* sources,
             float* out) const {
    const Index c = channels();
    for (int way = 0; way <= kLineWays; ++way) {
      for (Index k = 0; k < c; k += kPacket) {
        const Packet weight = at(sources + ((kTaps + way) * c) + k);
        for (Index row = first_row(way); row < end_row(position, way); ++row) {
          at(out + (row * c) + k) = weight * at(groups + (row * c) + k);
        }
      }
    }
  }

  // Calls work(a square, its place, the sum of its five groups' packets).
  template <class Work>
  void for_each_square(const Position& position, const float* groups, const Work& work) const {
    const Index c = channels();
    const float* files = groups + (first_row(1) * c);
    const float* chains = groups + (grid_.lines * c);
    for (Index rank = 0, square = 0; rank < grid_.ranks; ++rank) {
      const Packet own = at(groups + (rank * c));
      const float* falling = groups + ((first_row(2) + rank) * c);
      const float* rising = groups + ((first_row(3) + grid_.ranks - 1 - rank) * c);
      for (Index i = 0, place = grid_.place_of[square]; i < grid_.files * c; i += c, ++place) {
        work(square++, place,
             (own + at(files + i)) + (at(falling + i) + at(rising + i)) +
                 at(chains + (position.chain_of[place] * c)));
      }
    }
  }

  // Replaces the first board of slopes.
  void back_through_heads(const Tensors& weights, Actions actions, const float* last,
                          const Slopes& slopes, const Tensors& gradients) const {
    const Index c = channels();
    float* slope = slopes.boards;
    for (Index square = 0; square < grid_.squares; ++square) {
      const Index start = grid_.place_of[square] * c;
      Packet sum{};
      for (Index k = 0; k < c; k += kPacket) sum += at(weights.owners + k) * at(last + start + k);
      const float error =
          2 * slopes.owner_factor *
          (total(sum) + *weights.owners_bias - static_cast<float>(slopes.owners[square]));
      *gradients.owners_bias += error;
      for (Index k = 0; k < c; k += kPacket) {
        at(gradients.owners + k) += error * at(last + start + k);
        at(slope + start + k) = error * at(weights.owners + k);
      }
    }
    for (Index k = 0; k < 2 * c; k += kPacket)
      at(slope + summary_start() + k) = at(slopes.summary + k);
    for (Index i = 0; i < actions.count; ++i) {
      const Site site = actions.sites[actions.legal[i]];
      const float error = slopes.logits[i];
      gradients.policy_bias[actions.legal[i]] += error;
      for (Index half = 0; half < 2; ++half) {
        const Index row = ((2 * Index{site.kind}) + half) * c;
        const Index start = (half == 0 ? site.from : site.to) * c;
        for (Index k = 0; k < c; k += kPacket) {
          at(gradients.policy + row + k) += error * at(last + start + k);
          at(slope + start + k) += error * at(weights.policy + row + k);
        }
      }
    }
  }

  void back_through_summary(const Tensors& weights, const float* last, const float* pooled,
                            const Slopes& slopes, const Tensors& gradients,
                            float* everywhere) const {
    const Index c = channels();
    float* summary = slopes.boards + summary_start();
    for (Index k = 0; k < 2 * c; k += kPacket) {
      at(summary + k) = at(last + summary_start() + k) > 0 ? at(summary + k) : Packet{};
    }
    alignas(64) float before[2 * kMostChannels];
    back_through_dense(pooled, weights.summary, summary, 2 * c, gradients.summary,
                       gradients.summary_bias, before);
    for (Index k = 0; k < c; k += kPacket) {
      at(everywhere + k) = at(before + k) * kMeanGain;
      const Packet top = at(pooled + c + k);
      Packet left = at(before + c + k) * kTopGain;  // the first of equal maxima takes it
      for (Index square = 0; square < grid_.squares; ++square) {
        const Index i = (grid_.place_of[square] * c) + k;
        const Packet taken = at(last + i) * kTopGain >= top ? left : Packet{};
        at(slopes.boards + i) += taken;
        left -= taken;
      }
    }
  }

  // Fills the slopes' rows with those before a layer's clipping, and gives their sum. `everywhere`
  // is the slope of the layer's mean.
  void back_through_clipping(const float* output, const Slopes& slopes, const float* everywhere,
                             float* sum) const {
    const Index c = channels();
    for (Index k = 0; k < c; k += kPacket) {
      const Packet shared = at(everywhere + k) / static_cast<float>(grid_.squares);
      Packet all{};
      for (Index square = 0; square < grid_.squares; ++square) {
        const Index i = (grid_.place_of[square] * c) + k;
        all += at(slopes.rows + (square * c) + k) =
            gated(at(slopes.boards + i) + shared, at(output + i));
      }
      at(sum + k) = all;
    }
  }

  // Pooling is its own transpose, and the taps' is the same taps in the reverse order.
  void back_through_block(Index block, const Position& position, const Tensors& weights,
                          const Activations& forward, const Slopes& slopes,
                          const Tensors& gradients, float* everywhere) const {
    const Index c = channels();
    const float* x = forward.boards + (block * board_size());
    alignas(64) float sum[kMostChannels];
    back_through_clipping(x + board_size(), slopes, everywhere, sum);
    back_through_dense(forward.means + (block * c), weights.pool + (block * c * c), sum, c,
                       gradients.pool + (block * c * c), gradients.mix_bias + (block * c),
                       everywhere);
    add_products(forward.gathered + (block * grid_.tiled_squares * c), slopes.rows,
                 gradients.mix + (block * c * c));
    float* gathered = slopes.boards + board_size();  // its slope
    multiply(slopes.rows, slopes.mix_turned + (block * c * c),
             [&](Index i, Index /*k*/, Packet slope) { at(gathered + i) = slope; });

    const float* sources = weights.gather + (block * kSources * c);
    float* source_gradients = gradients.gather + (block * kSources * c);
    const float* groups = forward.groups + (block * groups_size());
    float* weighted = forward.groups + (grid_.blocks * groups_size());
    float* pooled = weighted + groups_size();
    pool(position, gathered, pooled, sum);
    weigh(position, pooled, sources, weighted);
    for (Index k = 0; k < c; k += kPacket) {
      for (int way = 0; way <= kLineWays; ++way) {
        Packet gradient{};
        for (Index row = first_row(way); row < end_row(position, way); ++row) {
          const float size =
              1 / (way < kLineWays ? grid_.line_share : position.shares[row - grid_.lines]);
          gradient += at(groups + (row * c) + k) * at(pooled + (row * c) + k) * size;
        }
        at(source_gradients + ((kTaps + way) * c) + k) += gradient;
      }
      Packet taps[kTaps];
      Packet tap_gradients[kTaps] = {};
      for (Index tap = 0; tap < kTaps; ++tap) taps[tap] = at(sources + (tap * c) + k);
      for_each_square(position, weighted + k, [&](Index square, Index place, Packet slope) {
        const Packet input = at(x + (place * c) + k);
#pragma GCC unroll 9
        for (int tap = 0; tap < kTaps; ++tap) {
          const Packet reader = at(gathered + ((place - offset(tap)) * c) + k);
          slope += taps[tap] * reader;
          tap_gradients[tap] += input * reader;
        }
        at(slopes.boards + (place * c) + k) = slope + at(slopes.rows + (square * c) + k);
      });
      for (Index tap = 0; tap < kTaps; ++tap)
        at(source_gradients + (tap * c) + k) += tap_gradients[tap];
    }
  }

  void back_through_stem(const Position& position, const float* board, const Slopes& slopes,
                         const Tensors& gradients, const float* everywhere) const {
    const Index c = channels();
    alignas(64) float sum[kMostChannels];
    back_through_clipping(board, slopes, everywhere, sum);
    for (Index i = 0; i < position.number_count; ++i)
      add(sum, gradients.inputs + (position.numbers[i] * c));
    for (Index square = 0; square < grid_.squares; ++square) {
      const Index place = grid_.place_of[square];
      for (Index k = 0; k < c; k += kPacket) {
        const Packet slope = at(slopes.boards + (place * c) + k) =
            at(slopes.rows + (square * c) + k);
        at(gradients.stem_bias + (square * c) + k) += slope;
#pragma GCC unroll 9
        for (int tap = 0; tap < kTaps; ++tap) {
          at(gradients.stem + (((tap * grid_.codes) + position.codes[place + offset(tap)]) * c) +
             k) += slope;
        }
      }
    }
    for (Index i = 0; i < position.mark_count; ++i) {
      add(slopes.boards + (position.marks[i].place * c),
          gradients.inputs + (position.marks[i].row * c));
    }
  }

  Grid grid_;
};

void trunk(const Grid& grid, const Position& position, const Tensors& weights,
           const Activations& out) {
  grid.channels == kSlab ? Pass<kSlab>(grid).trunk(position, weights, out)
                         : Pass<0>(grid).trunk(position, weights, out);
}

void heads(const Grid& grid, const Tensors& weights, Actions actions, float* board, float* pooled,
           float* logits) {
  grid.channels == kSlab ? Pass<kSlab>(grid).heads(weights, actions, board, pooled, logits)
                         : Pass<0>(grid).heads(weights, actions, board, pooled, logits);
}

void backward(const Grid& grid, const Position& position, const Tensors& weights, Actions actions,
              const Activations& forward, const Slopes& slopes, const Tensors& gradients) {
  grid.channels == kSlab
      ? Pass<kSlab>(grid).backward(position, weights, actions, forward, slopes, gradients)
      : Pass<0>(grid).backward(position, weights, actions, forward, slopes, gradients);
}

}  // namespace

extern const cell::FloatKernels kCellFloats;
const cell::FloatKernels kCellFloats = {trunk, heads, backward};

}  // namespace stonezero::STONEZERO_ISA
// NOLINTEND(*-avoid-c-arrays)
