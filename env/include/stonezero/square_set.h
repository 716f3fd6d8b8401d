// Part of <stonezero/game.h>: rules about many squares at once.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "square.h"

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
      return word_ == other.word_ && (word_ == kWords || left_[word_] == other.left_[word_]);
    }
    constexpr Square operator*() const {
      const unsigned number = (64 * word_) + std::countr_zero(left_[word_]);
      return {static_cast<int>(number % Files), static_cast<int>(number / Files)};
    }
    constexpr Iterator& operator++() {
      left_[word_] &= left_[word_] - 1;
      settle();
      return *this;
    }
    constexpr Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }

   private:
    constexpr void settle() {
      while (word_ < kWords && left_[word_] == 0) ++word_;
    }

    Words left_{};
    int word_ = kWords;
  };

  constexpr Iterator begin() const { return Iterator(words_); }
  constexpr Iterator end() const { return {}; }
  constexpr bool operator==(const SquareSet&) const = default;
  constexpr bool empty() const { return *this == SquareSet(); }
  constexpr int size() const {
    int total = 0;
    for (const std::uint64_t word : words_) total += std::popcount(word);
    return total;
  }

  // A square that is off the rectangle is in no set, and is not added.
  constexpr bool contains(Square square) const {
    return !(*this & SquareSet().add(square)).empty();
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
  constexpr SquareSet operator+(Offset way) const {
    if (way.files <= -Files || way.files >= Files || way.ranks <= -Ranks || way.ranks >= Ranks)
      return {};
    return shifted((way.ranks * Files) + way.files) & landings(way.files);
  }

  // Those of `over` that are reached from here by one or more steps that way, all of them on
  // `over`.
  constexpr SquareSet slide(Offset way, const SquareSet& over) const {
    SquareSet reached = (*this + way) & over;
    SquareSet front = reached;
    // On a small board, finishing the loop is quicker than guessing where it ends.
    for (int steps = 2; steps < std::max(Files, Ranks) && (kWords == 1 || !front.empty());
         ++steps) {
      reached |= front = (front + way) & over;
    }
    return reached;
  }

 private:
  template <int, int, class>
  friend class Grid;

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

  constexpr SquareSet shifted(int places) const {
    SquareSet moved;
    if constexpr (kWords == 1) {
      moved.words_[0] = places >= 0 ? words_[0] << places : words_[0] >> -places;
    } else {
      const auto word = [&](int i) { return i >= 0 && i < kWords ? words_[i] : 0; };
      const int whole = places >> 6;  // rounded down, so that the rest is from 0 to 63
      const int rest = places & 63;
      for (int i = 0; i < kWords; ++i) {
        moved.words_[i] = (word(i - whole) << rest) | (word(i - whole - 1) >> 1 >> (63 - rest));
      }
    }
    return moved;
  }

  Words words_{};
};

}  // namespace stonezero::contract
