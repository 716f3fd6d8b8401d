// Part of <stonezero/game.h>: rules about many squares at once.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "square.h"

namespace stonezero::detail {
template <class Game>
class BasicMoveList;
}

namespace stonezero::contract {

template <int Files, int Ranks, class T>
class Grid;

// Some of a rectangle's squares, as plain bytes. It starts empty. A loop takes them rank by rank.
template <int Files, int Ranks = Files>
class SquareSet {
  static constexpr int kWords = ((Files * Ranks) + 63) / 64;
  using Words = std::array<std::uint64_t, kWords>;  // a bit for each square, rank by rank

 public:
  class Iterator {
   public:
    using value_type = Square;
    using difference_type = std::ptrdiff_t;

    constexpr Iterator() = default;
    constexpr explicit Iterator(const Words& left) : left_(left), word_(0) { settle(); }
    constexpr bool operator==(const Iterator& other) const {
      return word_ == other.word_ && (word_ == kWords || left_[at()] == other.left_[at()]);
    }
    constexpr Square operator*() const {
      const unsigned number = (64 * at()) + std::countr_zero(left_[at()]);
      return {static_cast<int>(number % Files), static_cast<int>(number / Files)};
    }
    constexpr Iterator& operator++() {
      left_[at()] &= left_[at()] - 1;
      settle();
      return *this;
    }
    constexpr Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }

   private:
    constexpr int at() const { return kWords == 1 ? 0 : word_; }  // one word can stay in a register
    constexpr void settle() {
      while (word_ < kWords && left_[at()] == 0) ++word_;
    }

    Words left_{};
    int word_ = kWords;
  };

  // Those of the squares that it can hold: SquareSet<19>::of(Squares(size, size)) is a board.
  template <class Range>
  static constexpr SquareSet of(const Range& squares) {
    SquareSet set;
    for (const Square square : squares) set.add(square);
    return set;
  }

  constexpr Iterator begin() const { return Iterator(words_); }
  constexpr Iterator end() const { return {}; }
  constexpr bool operator==(const SquareSet&) const = default;
  constexpr bool empty() const {
    std::uint64_t any = 0;
    for (const std::uint64_t word : words_) any |= word;
    return any == 0;
  }
  constexpr int size() const {
    int total = 0;
    for (const std::uint64_t word : words_) total += std::popcount(word);
    return total;
  }

  // A square that is off the rectangle is in no set, and is not added.
  constexpr bool contains(Square square) const {
    const unsigned number = (square.rank * Files) + square.file;
    return Squares(Files, Ranks).contains(square) &&
           (words_[number / 64] >> (number % 64) & 1) != 0;
  }
  constexpr SquareSet& add(Square square) {
    if (!Squares(Files, Ranks).contains(square)) return *this;
    const int number = (square.rank * Files) + square.file;
    words_[number / 64] |= std::uint64_t{1} << (number % 64);
    return *this;
  }

  constexpr SquareSet& operator|=(const SquareSet& more) {
    for (int i = 0; i < kWords; ++i) words_[i] |= more.words_[i];
    return *this;
  }
  constexpr SquareSet& operator&=(const SquareSet& kept) {
    for (int i = 0; i < kWords; ++i) words_[i] &= kept.words_[i];
    return *this;
  }
  friend constexpr SquareSet operator|(SquareSet a, const SquareSet& b) { return a |= b; }
  friend constexpr SquareSet operator&(SquareSet a, const SquareSet& b) { return a &= b; }
  constexpr SquareSet without(SquareSet these) const {
    for (int i = 0; i < kWords; ++i) these.words_[i] = words_[i] & ~these.words_[i];
    return these;
  }

  // Each square moved that way, unless it would leave the rectangle.
  [[gnu::always_inline]] constexpr SquareSet operator+(Offset way) const {
    if (way.files <= -Files || way.files >= Files || way.ranks <= -Ranks || way.ranks >= Ranks)
      return {};
    return shifted((way.ranks * Files) + way.files) & landings(way.files);
  }

  // Each square moved each of the ways, such as kKnightMoves.
  template <std::size_t Count>
  [[gnu::always_inline]] constexpr SquareSet operator+(
      const std::array<Offset, Count>& ways) const {
    SquareSet all;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Count; ++i) all |= *this + ways[i];
    return all;
  }

  // What is in sight each of the ways across `open`, with the first square beyond that.
  template <std::size_t Count>
  [[gnu::always_inline]] constexpr SquareSet rays(const std::array<Offset, Count>& ways,
                                                  const SquareSet& open) const {
    SquareSet all;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Count; ++i) all |= (*this | slide(ways[i], open)) + ways[i];
    return all;
  }

  // Those of `over` that are reached from here by one or more steps that way, all of them on
  // `over`.
  [[gnu::always_inline]] constexpr SquareSet slide(Offset way, const SquareSet& over) const {
    if (way.files <= -Files || way.files >= Files || way.ranks <= -Ranks || way.ranks >= Ranks)
      return {};
    // Each round doubles the stride. `open` has the squares where a whole stride can end.
    SquareSet open = over & landings(way.files);
    int places = (way.ranks * Files) + way.files;
    SquareSet reached = shifted(places) & open;
    constexpr int kRounds = std::bit_width(static_cast<unsigned>(std::max({Files, Ranks, 2}) - 2));
#pragma GCC unroll 5
    for (int round = 0; round < kRounds; ++round, places *= 2) {
      reached |= reached.shifted(places) & open;
      open &= open.shifted(places);
    }
    return reached;
  }

 private:
  template <int, int, class>
  friend class Grid;
  template <class>
  friend class detail::BasicMoveList;

  // A bit for each of the rank's files.
  constexpr std::uint32_t files_of(int rank) const {
    const int word = rank * Files / 64;
    const int first = rank * Files % 64;
    std::uint64_t bits = words_[word] >> first;
    if (word + 1 < kWords) bits |= words_[word + 1] << 1 << (63 - first);
    return static_cast<std::uint32_t>(bits & ((std::uint64_t{1} << Files) - 1));
  }

  // The squares where a step of so many files can end.
  static constexpr SquareSet landings(int files) {
    SquareSet set;
    set.words_ = kLandings[files + Files - 1];
    return set;
  }
  static constexpr auto kLandings = [] {
    std::array<Words, (2 * Files) - 1> all{};
    for (int files = 1 - Files; files < Files; ++files) {
      for (int number = 0; number < Files * Ranks; ++number) {
        const int from = (number % Files) - files;
        if (from < 0 || from >= Files) continue;
        all[files + Files - 1][number / 64] |= std::uint64_t{1} << (number % 64);
      }
    }
    return all;
  }();

  [[gnu::always_inline]] constexpr SquareSet shifted(int places) const {
    SquareSet moved;
    if constexpr (kWords == 1) {
      if (places <= -64 || places >= 64) return moved;
      moved.words_[0] = places >= 0 ? words_[0] << places : words_[0] >> -places;
    } else {
      const auto word = [&](int i) { return i >= 0 && i < kWords ? words_[i] : 0; };
      const int whole = places >> 6;  // rounded down, so that the rest is from 0 to 63
      const int rest = places & 63;
#pragma GCC unroll 6
      for (int i = 0; i < kWords; ++i) {
        moved.words_[i] = (word(i - whole) << rest) | (word(i - whole - 1) >> 1 >> (63 - rest));
      }
    }
    return moved;
  }

  Words words_{};
};

}  // namespace stonezero::contract
