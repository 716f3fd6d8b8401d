// Helpers that turn bitboards (square = 8 * rank + file) into observations and features.
#pragma once

#include <algorithm>

#include "core/bits.h"
#include "core/random.h"
#include "env/types.h"

namespace stonezero {

// Writes one (Ranks, Files) plane and returns the start of the next.
template <int Ranks, int Files>
uint8_t* write_plane(Bitboard board, uint8_t* out) {
  for (int rank = 0; rank < Ranks; ++rank, out += Files) expand_rank(board, rank, out, Files);
  return out;
}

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
