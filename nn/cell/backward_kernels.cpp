#include "nn/cell/float_layers.h"

// NOLINTBEGIN(*-avoid-c-arrays)
namespace stonezero::STONEZERO_ISA::cell_kernels {
namespace {

// The slope before the clipping, from the one after it.
Packet gated(Packet slope, Packet output) {
  return output * (kCeiling - output) > 0 ? slope : Packet{};
}

template <int KnownChannels>
class Backward {
 public:
  explicit Backward(const Grid& grid) : grid_(grid), layers_(grid) {}

  void backward(const Position& position, const Tensors& weights, Actions actions,
                const Activations& forward, const Slopes& slopes, const Tensors& gradients) const {
    alignas(64) float everywhere[kMostChannels];  // a slope that all squares share
    const float* last = forward.boards + (grid_.blocks * layers_.board_size());
    back_through_heads(weights, actions, last, slopes, gradients);
    back_through_summary(weights, last, forward.pooled, slopes, gradients, everywhere);
    for (Index block = grid_.blocks; block-- > 0;) {
      back_through_block(block, position, weights, forward, slopes, gradients, everywhere);
    }
    back_through_stem(position, forward.boards, slopes, gradients, everywhere);
  }

 private:
  Index channels() const { return layers_.channels(); }

  // Through x @ weights + bias, where all are so wide, from the output's slope. It replaces the
  // input's.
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
      at(slope + layers_.summary_start() + k) = at(slopes.summary + k);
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
    float* summary = slopes.boards + layers_.summary_start();
    for (Index k = 0; k < 2 * c; k += kPacket) {
      at(summary + k) = at(last + layers_.summary_start() + k) > 0 ? at(summary + k) : Packet{};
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
    const float* x = forward.boards + (block * layers_.board_size());
    alignas(64) float sum[kMostChannels];
    back_through_clipping(x + layers_.board_size(), slopes, everywhere, sum);
    back_through_dense(forward.means + (block * c), weights.pool + (block * c * c), sum, c,
                       gradients.pool + (block * c * c), gradients.mix_bias + (block * c),
                       everywhere);
    add_products(forward.gathered + (block * grid_.tiled_squares * c), slopes.rows,
                 gradients.mix + (block * c * c));
    float* gathered = slopes.boards + layers_.board_size();  // its slope
    layers_.multiply(slopes.rows, slopes.mix_turned + (block * c * c),
                     [&](Index i, Index /*k*/, Packet slope) { at(gathered + i) = slope; });

    const float* sources = weights.gather + (block * kSources * c);
    float* source_gradients = gradients.gather + (block * kSources * c);
    const float* groups = forward.groups + (block * layers_.groups_size());
    float* weighted = forward.groups + (grid_.blocks * layers_.groups_size());
    float* pooled = weighted + layers_.groups_size();
    layers_.pool(position, gathered, pooled, sum);
    layers_.weigh(position, pooled, sources, weighted);
    for (Index k = 0; k < c; k += kPacket) {
      for (int way = 0; way <= kLineWays; ++way) {
        Packet gradient{};
        for (Index row = first_row(grid_, way); row < end_row(grid_, position, way); ++row) {
          const float size =
              1 / (way < kLineWays ? grid_.line_share : position.shares[row - grid_.lines]);
          gradient += at(groups + (row * c) + k) * at(pooled + (row * c) + k) * size;
        }
        at(source_gradients + ((kTaps + way) * c) + k) += gradient;
      }
      Packet taps[kTaps];
      Packet tap_gradients[kTaps] = {};
      for (Index tap = 0; tap < kTaps; ++tap) taps[tap] = at(sources + (tap * c) + k);
      layers_.for_each_square(position, weighted + k, [&](Index square, Index place, Packet slope) {
        const Packet input = at(x + (place * c) + k);
#pragma GCC unroll 9
        for (int tap = 0; tap < kTaps; ++tap) {
          const Packet reader = at(gathered + ((place - offset(grid_, tap)) * c) + k);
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
      layers_.add(sum, gradients.inputs + (position.numbers[i] * c));
    for (Index square = 0; square < grid_.squares; ++square) {
      const Index place = grid_.place_of[square];
      for (Index k = 0; k < c; k += kPacket) {
        const Packet slope = at(slopes.boards + (place * c) + k) =
            at(slopes.rows + (square * c) + k);
        at(gradients.stem_bias + (square * c) + k) += slope;
#pragma GCC unroll 9
        for (int tap = 0; tap < kTaps; ++tap) {
          at(gradients.stem +
             (((tap * grid_.codes) + position.codes[place + offset(grid_, tap)]) * c) + k) += slope;
        }
      }
    }
    for (Index i = 0; i < position.mark_count; ++i) {
      layers_.add(slopes.boards + (position.marks[i].place * c),
                  gradients.inputs + (position.marks[i].row * c));
    }
  }

  Grid grid_;
  Layers<KnownChannels> layers_;
};

}  // namespace

void backward(const Grid& grid, const Position& position, const Tensors& weights, Actions actions,
              const Activations& forward, const Slopes& slopes, const Tensors& gradients) {
  grid.channels == kSlab
      ? Backward<kSlab>(grid).backward(position, weights, actions, forward, slopes, gradients)
      : Backward<0>(grid).backward(position, weights, actions, forward, slopes, gradients);
}

}  // namespace stonezero::STONEZERO_ISA::cell_kernels
// NOLINTEND(*-avoid-c-arrays)
