// Part of <stonezero/game.h>: squares, and the ways between them.
#pragma once

#include <array>
#include <cstddef>
#include <string>

namespace stonezero::contract {

// So many files to the right and ranks up, as the first player sees the board.
struct Offset {
  int files = 0;
  int ranks = 0;

  constexpr bool operator==(const Offset&) const = default;
  constexpr Offset operator-() const { return {-files, -ranks}; }
  constexpr Offset operator+(Offset more) const { return {files + more.files, ranks + more.ranks}; }
  constexpr Offset operator*(int times) const { return {files * times, ranks * times}; }
  constexpr Offset operator/(int parts) const { return {files / parts, ranks / parts}; }
  constexpr Offset operator-(Offset less) const { return *this + -less; }
  friend constexpr Offset operator*(int times, Offset offset) { return offset * times; }
};

// Counted from 0: {0, 0} is a1, at the first player's near left. It need not be on the board.
struct Square {
  int file = 0;
  int rank = 0;

  constexpr bool operator==(const Square&) const = default;
  constexpr Square operator+(Offset way) const { return {file + way.files, rank + way.ranks}; }
  constexpr Square operator-(Offset way) const { return *this + -way; }
  constexpr Offset operator-(Square from) const { return {file - from.file, rank - from.rank}; }
  constexpr Square& operator+=(Offset way) { return *this = *this + way; }
  constexpr Square& operator-=(Offset way) { return *this = *this - way; }
};

// Such as "d4". One that no board has is given by its numbers.
inline std::string square_name(Square square) {
  if (square.file < 0 || square.file >= 26 || square.rank < 0 || square.rank >= 99) {
    return "{" + std::to_string(square.file) + ", " + std::to_string(square.rank) + "}";
  }
  return static_cast<char>('a' + square.file) + std::to_string(square.rank + 1);
}

inline constexpr std::array<Offset, 4> kOrthogonal = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
inline constexpr std::array<Offset, 4> kDiagonal = {{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};
inline constexpr std::array<Offset, 8> kEightWays = {
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
inline constexpr std::array<Offset, 8> kKnightMoves = {
    {{2, 1}, {1, 2}, {-1, 2}, {-2, 1}, {-2, -1}, {-1, -2}, {1, -2}, {2, -1}}};
// A hexagonal cell's neighbours.
inline constexpr std::array<Offset, 6> kSixWays = {
    {{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}}};

// The squares of a rectangle that starts at a1. A loop takes them rank by rank.
class Squares {
 public:
  class Iterator {
   public:
    using value_type = Square;
    using difference_type = std::ptrdiff_t;

    constexpr Iterator() = default;
    constexpr Iterator(Square at, int files) : at_(at), files_(files) {}
    constexpr Square operator*() const { return at_; }
    constexpr bool operator==(const Iterator& end) const {
      return at_.rank == end.at_.rank && at_.file == end.at_.file;
    }
    constexpr Iterator& operator++() {
      if (++at_.file == files_) at_ = {0, at_.rank + 1};
      return *this;
    }
    constexpr Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }

   private:
    Square at_;
    int files_ = 0;
  };

  constexpr Squares(int files, int ranks) : files_(files), ranks_(files > 0 ? ranks : 0) {}

  constexpr bool contains(Square square) const {
    return static_cast<unsigned>(square.file) < static_cast<unsigned>(files_) &&
           static_cast<unsigned>(square.rank) < static_cast<unsigned>(ranks_);
  }
  constexpr Iterator begin() const { return {{0, 0}, files_}; }
  constexpr Iterator end() const { return {{0, ranks_}, files_}; }

 private:
  int files_;
  int ranks_;
};

}  // namespace stonezero::contract
