// What the cell net's forward and backward passes in floats share. For the kernels' files alone. It
// is in the compilers' vector types, since Eigen does not vectorize a selection.
#pragma once

#include "nn/cell/layout.h"
#include "nn/kernels/blocks.h"

// NOLINTBEGIN(*-avoid-c-arrays)
namespace stonezero::STONEZERO_ISA::cell_kernels {

using Packet [[gnu::vector_size(4 * kPacket)]] = float;

constexpr int kPackets = kSlab / kPacket;
// Rows of a product whose sums stay in registers.
constexpr int kRowsAtOnce =
    kPackets == 2 ? 9 : 1 + (2 * static_cast<int>(4 * kPackets <= kRegisters));

inline Packet& at(float* start) { return *reinterpret_cast<Packet*>(start); }
inline Packet at(const float* start) { return *reinterpret_cast<const Packet*>(start); }

inline float total(Packet x) {
  using Four [[gnu::vector_size(16)]] = float;
  const auto* fours = reinterpret_cast<const Four*>(&x);
  Four sum = fours[0];
  for (int i = 1; i < kPacket / 4; ++i) sum += fours[i];
  return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

// Most nets have one slab, and their loops are tighter if the compiler knows so.
template <int KnownChannels>
class Layers {
 public:
  explicit Layers(const Grid& grid) : grid_(grid) {}

  Index channels() const { return KnownChannels > 0 ? KnownChannels : grid_.channels; }
  Index board_size() const { return grid_.places * channels(); }
  Index groups_size() const { return grid_.group_rows * channels(); }
  Index summary_start() const { return board_size() - (2 * channels()); }

  void add(const float* from, float* to) const {
    for (Index k = 0; k < channels(); k += kPacket) at(to + k) += at(from + k);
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

  // Each group's sum times its share, and the board's mean.
  void pool(const Position& position, const float* board, float* groups, float* mean) const {
    const Index c = channels();
    for (Index i = 0; i < (grid_.lines + position.chains) * c; i += kPacket)
      at(groups + i) = Packet{};
    for (Index k = 0; k < c; k += kPacket) {
      Packet all{};
      for (Index rank = 0; rank < grid_.ranks; ++rank) {
        const float* x = board + (grid_.place_of[rank * grid_.files] * c) + k;
        float* files = groups + (first_row(grid_, 1) * c) + k;
        float* falling = groups + ((first_row(grid_, 2) + rank) * c) + k;
        float* rising = groups + ((first_row(grid_, 3) + grid_.ranks - 1 - rank) * c) + k;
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
        for (Index row = first_row(grid_, way); row < end_row(grid_, position, way); ++row) {
          at(out + (row * c) + k) = weight * at(groups + (row * c) + k);
        }
      }
    }
  }

  // Calls work(a square, its place, the sum of its five groups' packets).
  template <class Work>
  void for_each_square(const Position& position, const float* groups, const Work& work) const {
    const Index c = channels();
    const float* files = groups + (first_row(grid_, 1) * c);
    const float* chains = groups + (grid_.lines * c);
    for (Index rank = 0, square = 0; rank < grid_.ranks; ++rank) {
      const Packet own = at(groups + (rank * c));
      const float* falling = groups + ((first_row(grid_, 2) + rank) * c);
      const float* rising = groups + ((first_row(grid_, 3) + grid_.ranks - 1 - rank) * c);
      for (Index i = 0, place = grid_.place_of[square]; i < grid_.files * c; i += c, ++place) {
        work(square++, place,
             (own + at(files + i)) + (at(falling + i) + at(rising + i)) +
                 at(chains + (position.chain_of[place] * c)));
      }
    }
  }

 private:
  Grid grid_;
};

void backward(const Grid& grid, const Position& position, const Tensors& weights, Actions actions,
              const Activations& forward, const Slopes& slopes, const Tensors& gradients);

}  // namespace stonezero::STONEZERO_ISA::cell_kernels
// NOLINTEND(*-avoid-c-arrays)
