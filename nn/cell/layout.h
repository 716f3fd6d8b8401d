// Where things lie in a board and among the groups. For the kernels' files alone.
#pragma once

#include <cstddef>

#include "nn/cell/kernels.h"

namespace stonezero::STONEZERO_ISA::cell_kernels {

using namespace cell;
using Index = ptrdiff_t;

// In places.
inline Index offset(const Grid& grid, int tap) {
  return (((tap / 3) - 1) * Index{grid.stride}) + (tap % 3) - 1;
}

// The first row of each way's lines among the groups, and then that of the chains.
inline Index first_row(const Grid& grid, int way) {
  const Index diagonals = grid.ranks + grid.files - 1;
  return way < 2 ? Index{way} * grid.ranks : ((way - 1) * diagonals) + 1;
}
inline Index end_row(const Grid& grid, const Position& position, int way) {
  return way < kLineWays ? first_row(grid, way + 1) : grid.lines + position.chains;
}

}  // namespace stonezero::STONEZERO_ISA::cell_kernels
