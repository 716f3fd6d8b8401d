// Winograd's F(2x2, 3x3): a tile of 2x2 outputs takes 16 products for each pair of channels, where
// the direct sum takes 36.
#include "nn/kernels/blocks.h"
#include "nn/kernels/kernels.h"

// NOLINTBEGIN(*-avoid-c-arrays): std::array's members could be merged across instruction sets
namespace stonezero::STONEZERO_ISA {
namespace {

using Eigen::Index;
using Packet = Block<kPacket>;

// Calls work(rank, file, where its corner is in a frame, where it is in a slot of the scratch).
template <class Work>
void for_each_tile_packet(Grid grid, const Work& work) {
  Index place = 0;
  for (int rank = 0; rank < grid.ranks; rank += 2) {
    for (int file = 0; file < grid.files; file += 2) {
      const Index corner = (Index{rank} * grid.rank_stride) + (Index{file} * grid.channels);
      for (int channel = 0; channel < grid.channels; channel += kPacket, place += kPacket) {
        work(rank, file, channel, corner + channel, place);
      }
    }
  }
}

void transform_inputs(Grid grid, const float* x, Index slot, float* out) {
  for_each_tile_packet(grid, [&](int, int, int, Index corner, Index place) {
    Packet lines[4][4];
#pragma GCC unroll 4
    for (Index rank = 0; rank < 4; ++rank) {
      const auto at = [&](Index file) -> Packet {
        return view<kPacket>(x + corner + (rank * grid.rank_stride) + (file * grid.channels));
      };
      const Packet second = at(1);
      const Packet third = at(2);
      lines[rank][0] = at(0) - third;
      lines[rank][1] = second + third;
      lines[rank][2] = third - second;
      lines[rank][3] = second - at(3);
    }
#pragma GCC unroll 4
    for (Index file = 0; file < 4; ++file) {
      float* first = out + place + (file * slot);
      edit<kPacket>(first) = lines[0][file] - lines[2][file];
      edit<kPacket>(first + (4 * slot)) = lines[1][file] + lines[2][file];
      edit<kPacket>(first + (8 * slot)) = lines[2][file] - lines[1][file];
      edit<kPacket>(first + (12 * slot)) = lines[1][file] - lines[3][file];
    }
  });
}

// A block of the product of (tiles, channels) and (channels, channels), summed in registers.
template <int Tiles, int Size, int KnownChannels>
void multiply_block(const float* x, const float* weights, Index channels, float* out) {
  if constexpr (KnownChannels > 0) channels = KnownChannels;
  Block<Size> sums[Tiles];
#pragma GCC unroll 12
  for (Block<Size>& sum : sums) sum.setZero();
#pragma GCC unroll 2
  for (Index input = 0; input < channels; ++input, weights += channels) {
    const Block<Size> row = view<Size>(weights);
#pragma GCC unroll 12
    for (Index tile = 0; tile < Tiles; ++tile) sums[tile] += x[(tile * channels) + input] * row;
  }
#pragma GCC unroll 12
  for (Index tile = 0; tile < Tiles; ++tile) edit<Size>(out + (tile * channels)) = sums[tile];
}

template <int Size, int KnownChannels>
void multiply_columns(Grid grid, const float* x, const float* weights, float* out) {
  // Two registers a tile, and a few for the operands. A third of that is too few to fill the
  // processor's pipes, so 16 tiles go as 8 and 8, not 12 and 4.
  constexpr int kMost = 3 * kRegisters / 8;
  const auto run = [&]<int Tiles>(int left) {
    const Index first = Index{grid.padded_tiles - left} * grid.channels;
    multiply_block<Tiles, Size, KnownChannels>(x + first, weights, grid.channels, out + first);
    return Tiles;
  };
  for (int left = grid.padded_tiles; left > 0;) {
    if (left >= kMost && left != kMost + (kMost / 3)) {
      left -= run.template operator()<kMost>(left);
    } else if (left >= 2 * kMost / 3) {
      left -= run.template operator()<2 * kMost / 3>(left);
    } else {
      left -= run.template operator()<kMost / 3>(left);
    }
  }
}

// A channel count that is known when compiling frees the registers that hold the tiles' addresses.
template <int KnownChannels>
[[gnu::flatten, gnu::noinline]] void multiply(Grid grid, const float* x, const float* weights,
                                              float* out) {
  int column = 0;
  for (; column + (2 * kPacket) <= grid.channels; column += 2 * kPacket) {
    multiply_columns<2 * kPacket, KnownChannels>(grid, x, weights + column, out + column);
  }
  if (column < grid.channels) {
    multiply_columns<kPacket, KnownChannels>(grid, x, weights + column, out + column);
  }
}

void transform_outputs(Grid grid, const float* products, Index slot, const float* bias,
                       const float* skip, float* out) {
  for_each_tile_packet(grid, [&](int rank, int file, int channel, Index corner, Index place) {
    Packet lines[4][2];
#pragma GCC unroll 4
    for (Index line = 0; line < 4; ++line) {
      const auto at = [&](Index i) -> Packet {
        return view<kPacket>(products + place + (((4 * line) + i) * slot));
      };
      // The centre's product goes into all four outputs, so the bias goes in with it.
      const Packet second = line == 1 ? Packet(at(1) + view<kPacket>(bias + channel)) : at(1);
      const Packet third = at(2);
      lines[line][0] = at(0) + second + third;
      lines[line][1] = second - third - at(3);
    }
    const auto write = [&](Index up, Index across, Packet sum) {
      if (rank + up == grid.ranks || file + across == grid.files) return;
      const Index square = corner + ((1 + up) * grid.rank_stride) + ((1 + across) * grid.channels);
      if (skip != nullptr) sum += view<kPacket>(skip + square);
      edit<kPacket>(out + square) = sum.max(Packet::Zero());
    };
#pragma GCC unroll 2
    for (Index across = 0; across < 2; ++across) {
      write(0, across, lines[0][across] + lines[1][across] + lines[2][across]);
      write(1, across, lines[1][across] - lines[2][across] - lines[3][across]);
    }
  });
}

[[gnu::flatten]] void convolve(Grid grid, const float* x, const float* weights, const float* bias,
                               const float* skip, float* scratch, float* out) {
  auto* product = multiply<0>;
  if (grid.channels == 32) product = multiply<32>;
  if (grid.channels == 64) product = multiply<64>;
  // Each product lands in the slot before its input's, so the two share the nearest cache.
  const Index slot = Index{grid.padded_tiles} * grid.channels;
  transform_inputs(grid, x, slot, scratch + slot);
  for (Index i = 0; i < 16; ++i) {
    product(grid, scratch + ((i + 1) * slot), weights + (i * grid.channels * grid.channels),
            scratch + (i * slot));
  }
  transform_outputs(grid, scratch, slot, bias, skip, out);
}

[[gnu::flatten]] void pool(Grid grid, const float* x, float* out) {
  constexpr int kSize = 16;
  for (int channel = 0; channel < grid.channels; channel += kSize) {
    Block<kSize> sum = Block<kSize>::Zero();
    Block<kSize> top = Block<kSize>::Zero();  // x has been through a ReLU
    for (Index rank = 1; rank <= grid.ranks; ++rank) {
      // A rank's own results come first, so that ranks overlap in the pipeline.
      const float* square = x + (rank * grid.rank_stride) + grid.channels + channel;
      Block<kSize> rank_sum = view<kSize>(square);
      Block<kSize> rank_top = rank_sum;
      for (Index file = 1; file < grid.files; ++file) {
        rank_sum += view<kSize>(square + (file * grid.channels));
        rank_top = rank_top.max(view<kSize>(square + (file * grid.channels)));
      }
      sum += rank_sum;
      top = top.max(rank_top);
    }
    edit<kSize>(out + channel) = sum / static_cast<float>(grid.ranks * grid.files);
    edit<kSize>(out + grid.channels + channel) = top;
  }
}

}  // namespace

extern const ConvKernels kConv;
const ConvKernels kConv = {convolve, pool};

}  // namespace stonezero::STONEZERO_ISA
// NOLINTEND(*-avoid-c-arrays)
