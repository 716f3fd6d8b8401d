// Helpers that turn bitboards (square = 8 * rank + file) into observations and features.
#pragma once

#include <algorithm>

#include "core/bit_ops.h"
#include "core/random.h"
#include "env/types.h"

namespace stonezero {

// The board's squares alone, with no gaps between its ranks.
template <int Ranks, int Files, Isa Set>
uint64_t compact(Bitboard board) {
  constexpr Bitboard kBoard = (bit(Files) - 1) * (0x0101010101010101 >> (8 * (8 - Ranks)));
  return Files == 8 ? board & kBoard : BitOps<Set>::template extract<kBoard>(board);
}

// Writes an observation, one (Ranks, Files) plane after another.
template <int Ranks, int Files, Isa Set = Isa::kPortable>
class PlaneWriter {
 public:
  explicit PlaneWriter(uint8_t* out) : out_(out) {}

  void squares(Bitboard board) {
    BitOps<Set>::template expand<kSize>(compact<Ranks, Files, Set>(board), out_);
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

// For each byte, the numbers of its set bits.
inline constexpr auto kBitsOfByte = [] {
  std::array<std::array<Feature, 8>, 256> table{};
  for (Bitboard byte = 0; byte < 256; ++byte) {
    Feature* out = table[byte].data();
    for (Bitboard rest = byte; rest != 0;) *out++ = static_cast<Feature>(pop_lowest(rest));
  }
  return table;
}();

// A hint that a block seldom has more than so many features on.
template <int Count>
struct Usually {};

// Lists the features that are on, one block of the feature space after another. It writes up to
// kListSlack entries past the last.
template <int Ranks, int Files, Isa Set = Isa::kPortable>
class FeatureWriter {
 public:
  explicit FeatureWriter(Feature* out) : out_(out) {}

  // A block of Ranks * Files features, numbered rank by rank. Up to `Usual` of them take no
  // branch, whose outcome would be hard to predict.
  template <int Usual = Ranks * Files>
  void squares(Bitboard board, Usually<Usual> /*hint*/ = {}) {
    board = compact<Ranks, Files, Set>(board);
    if constexpr (Usual <= kListSlack) {
      Feature* out = out_ + size_;
      size_ += count(board);
      for (int i = 0; i < Usual; ++i) *out++ = static_cast<Feature>(base_ + pop_lowest(board));
      while (board != 0) *out++ = static_cast<Feature>(base_ + pop_lowest(board));
    } else {
      using Eight [[gnu::vector_size(16)]] = Feature;
      for (int first = 0; first < Ranks * Files; first += 8) {
        const Bitboard byte = (board >> first) & 0xFF;
        const Eight numbers =
            std::bit_cast<Eight>(kBitsOfByte[byte]) + static_cast<Feature>(base_ + first);
        std::memcpy(out_ + size_, &numbers, sizeof numbers);
        size_ += count(byte);
      }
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

// The same blocks, with a byte for every feature.
template <int Ranks, int Files, Isa Set>
class FeatureRowWriter {
 public:
  explicit FeatureRowWriter(uint8_t* out) : out_(out) {}

  template <int Usual = Ranks * Files>
  void squares(Bitboard board, Usually<Usual> /*hint*/ = {}) {
    PlaneWriter<Ranks, Files, Set>(out_).squares(board);
    out_ += size_t{Ranks} * Files;
  }

  void one_of(int value, int choices) {
    std::memset(out_, 0, choices);
    out_[std::min(value, choices - 1)] = 1;
    out_ += choices;
  }

 private:
  uint8_t* out_;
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
