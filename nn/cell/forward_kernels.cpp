#include "nn/cell/float_layers.h"

// NOLINTBEGIN(*-avoid-c-arrays)
namespace stonezero::STONEZERO_ISA::cell_kernels {
namespace {

Packet larger(Packet a, Packet b) { return a > b ? a : b; }
Packet clipped(Packet x) {
  const Packet ceiling = Packet{} + kCeiling;
  return larger(x < ceiling ? x : ceiling, Packet{});
}

template <int KnownChannels>
class Forward {
 public:
  explicit Forward(const Grid& grid) : grid_(grid), layers_(grid) {}

  void trunk(const Position& position, const Tensors& weights, const Activations& out) const {
    const Index c = channels();
    stem(position, weights, out.boards);
    for (Index block = 0; block < grid_.blocks; ++block) {
      const float* x = out.boards + (block * layers_.board_size());
      float* y = out.boards + ((block + 1) * layers_.board_size());
      float* groups = out.groups + (block * layers_.groups_size());
      float* weighted = out.groups + (grid_.blocks * layers_.groups_size());
      float* gathered = out.gathered + (block * grid_.tiled_squares * c);
      float* mean = out.means + (block * c);
      const float* sources = weights.gather + (block * kSources * c);
      layers_.pool(position, x, groups, mean);
      layers_.weigh(position, groups, sources, weighted);
      for (Index k = 0; k < c; k += kPacket) {
        Packet taps[kTaps];
        for (Index tap = 0; tap < kTaps; ++tap) taps[tap] = at(sources + (tap * c) + k);
        layers_.for_each_square(position, weighted + k, [&](Index square, Index place, Packet sum) {
#pragma GCC unroll 9
          for (int tap = 0; tap < kTaps; ++tap)
            sum += taps[tap] * at(x + ((place + offset(grid_, tap)) * c) + k);
          at(gathered + (square * c) + k) = sum;
        });
      }
      alignas(64) float shift[kMostChannels];
      dense(mean, weights.pool + (block * c * c), weights.mix_bias + (block * c), c, shift);
      layers_.multiply(gathered, weights.mix + (block * c * c), [&](Index i, Index k, Packet sum) {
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
    float* summary = board + layers_.summary_start();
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

 private:
  Index channels() const { return layers_.channels(); }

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

  void stem(const Position& position, const Tensors& weights, float* board) const {
    const Index c = channels();
    alignas(64) float shared[kMostChannels] = {};
    for (Index i = 0; i < position.number_count; ++i)
      layers_.add(weights.inputs + (position.numbers[i] * c), shared);
    for (Index square = 0; square < grid_.squares; ++square) {
      const Index place = grid_.place_of[square];
      const float* rows[kTaps];
#pragma GCC unroll 9
      for (int tap = 0; tap < kTaps; ++tap) {
        rows[tap] =
            weights.stem + (((tap * grid_.codes) + position.codes[place + offset(grid_, tap)]) * c);
      }
      for (Index k = 0; k < c; k += kPacket) {
        Packet sum = at(shared + k) + at(weights.stem_bias + (square * c) + k);
#pragma GCC unroll 9
        for (const float* row : rows) sum += at(row + k);
        at(board + (place * c) + k) = sum;
      }
    }
    for (Index i = 0; i < position.mark_count; ++i) {
      layers_.add(weights.inputs + (position.marks[i].row * c),
                  board + (position.marks[i].place * c));
    }
    for (Index i = 0; i < layers_.summary_start(); i += kPacket)
      at(board + i) = clipped(at(board + i));
    clear_holes(board);
  }

  Grid grid_;
  Layers<KnownChannels> layers_;
};

void trunk(const Grid& grid, const Position& position, const Tensors& weights,
           const Activations& out) {
  grid.channels == kSlab ? Forward<kSlab>(grid).trunk(position, weights, out)
                         : Forward<0>(grid).trunk(position, weights, out);
}

void heads(const Grid& grid, const Tensors& weights, Actions actions, float* board, float* pooled,
           float* logits) {
  grid.channels == kSlab ? Forward<kSlab>(grid).heads(weights, actions, board, pooled, logits)
                         : Forward<0>(grid).heads(weights, actions, board, pooled, logits);
}

}  // namespace

}  // namespace stonezero::STONEZERO_ISA::cell_kernels
// NOLINTEND(*-avoid-c-arrays)

namespace stonezero::STONEZERO_ISA {
extern const cell::FloatKernels kCellFloats;
const cell::FloatKernels kCellFloats = {cell_kernels::trunk, cell_kernels::heads,
                                        cell_kernels::backward};
}  // namespace stonezero::STONEZERO_ISA
