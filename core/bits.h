#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace stonezero {

static_assert(std::endian::native == std::endian::little, "files and planes assume little-endian");

using Bitboard = uint64_t;

constexpr Bitboard bit(int square) { return Bitboard{1} << square; }
constexpr bool has(Bitboard board, int square) { return ((board >> square) & 1) != 0; }
constexpr int count(Bitboard board) { return std::popcount(board); }

// Removes the lowest square and returns it. An empty board gives 64.
constexpr int pop_lowest(Bitboard& board) {
  const int square = std::countr_zero(board);
  board &= board - 1;
  return square;
}

// Moves every bit up by `delta` places, or down when it is negative.
constexpr Bitboard shift(Bitboard board, int delta) {
  return delta >= 0 ? board << delta : board >> -delta;
}

// The functions below treat a board as eight ranks of one byte each.
constexpr Bitboard flip_ranks(Bitboard board) { return __builtin_bswap64(board); }

constexpr Bitboard flip_files(Bitboard board) {
  constexpr std::array<Bitboard, 3> kLowHalves = {0x5555555555555555, 0x3333333333333333,
                                                  0x0F0F0F0F0F0F0F0F};
  for (int level = 0; level < 3; ++level) {
    const int width = 1 << level;
    board = ((board >> width) & kLowHalves[level]) | ((board & kLowHalves[level]) << width);
  }
  return board;
}

}  // namespace stonezero
