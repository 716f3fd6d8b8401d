// Helpers that turn bitboards (square = 8 * rank + file) into observations and features.
#pragma once

#include <algorithm>

#include "core/bit_ops.h"
#include "core/random.h"
#include "env/types.h"

namespace stonezero {

// Writes an observation, one (Ranks, Files) plane after another.
template <int Ranks, int Files, Isa Set = Isa::kPortable>
class PlaneWriter {
 public:
  explicit PlaneWriter(uint8_t* out) : out_(out) {}

  void squares(Bitboard board) {
    constexpr Bitboard kBoard = (bit(Files) - 1) * (0x0101010101010101 >> (8 * (8 - Ranks)));
    if constexpr (Files < 8) board = BitOps<Set>::template extract<kBoard>(board);
    BitOps<Set>::template expand<kSize>(board, out_);
    out_ += kSize;
  }

  void fill(uint8_t value) {
    std::memset(out_, value, kSize);
    out_ += kSize;
  }

 private:
  static constexpr int kSize = Ranks * Files;
  uint8_t* out_;
};

// Lists the features that are on, one block of the feature space after another.
template <int Ranks, int Files>
class FeatureWriter {
 public:
  explicit FeatureWriter(Feature* out) : out_(out) {}

  // A block of Ranks * Files features, numbered rank by rank.
  void squares(Bitboard board) {
    while (board != 0) {
      const int square = pop_lowest(board);
      out_[size_++] = static_cast<Feature>(base_ + square - ((8 - Files) * (square / 8)));
    }
    base_ += Ranks * Files;
  }

  // A block of `choices` features, of which one is on. Larger values count as the last.
  void one_of(int value, int choices) {
    out_[size_++] = static_cast<Feature>(base_ + std::min(value, choices - 1));
    base_ += choices;
  }

  int size() const { return size_; }

 private:
  Feature* out_;
  int size_ = 0;
  int base_ = 0;
};

// Up to `wanted` of the squares, chosen at random.
inline Bitboard random_squares(Bitboard squares, int wanted, Random& random) {
  Bitboard chosen = 0;
  for (int left = count(squares); left > 0 && wanted > 0; --left) {
    const int square = pop_lowest(squares);
    if (random.below(left) < wanted) {
      chosen |= bit(square);
      --wanted;
    }
  }
  return chosen;
}

}  // namespace stonezero
