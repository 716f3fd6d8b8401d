// Part of <stonezero/game.h>: stones, and what holds them.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "player.h"
#include "square_set.h"
#include "table.h"

namespace stonezero::detail {

struct Access;

// An argument, with the line of the game's file that gave it.
template <class T>
struct Located {
  constexpr Located(T given, const char* in = __builtin_FILE(), int at = __builtin_LINE())
      : value(given), file(in), line(at) {}
  constexpr Located(int first, int second, const char* in = __builtin_FILE(),
                    int at = __builtin_LINE())
      : value{first, second}, file(in), line(at) {}

  T value;
  const char* file;
  int line;
};

[[noreturn, gnu::cold, gnu::noinline]] inline void off_the_board(int file, int rank, const char* in,
                                                                 int line) {
  throw std::out_of_range(std::string(in) + ":" + std::to_string(line) + ": the square {" +
                          std::to_string(file) + ", " + std::to_string(rank) +
                          "} is off the board");
}

// The square's number, rank by rank.
constexpr int checked(Located<contract::Square> at, int files, int ranks) {
  const contract::Square square = at.value;
  if (!contract::Squares(files, ranks).contains(square)) {
    off_the_board(square.file, square.rank, at.file, at.line);
  }
  return (square.rank * files) + square.file;
}

// A bit for each of 16 bytes that has the value.
inline std::uint64_t equal_bytes(const void* bytes, std::uint8_t value) {
  using Sixteen [[gnu::vector_size(16)]] = char;
  using Four [[gnu::vector_size(16)]] = std::uint32_t;
  const std::uint32_t copies = 0x01010101U * value;  // GCC would spread a byte through memory
  Sixteen equal;
  std::memcpy(&equal, bytes, sizeof equal);
  equal = reinterpret_cast<Sixteen>(
      equal == reinterpret_cast<Sixteen>(Four{copies, copies, copies, copies}));
#ifdef __SSE2__
  return static_cast<unsigned>(__builtin_ia32_pmovmskb128(equal));
#else
  std::array<std::uint64_t, 2> halves{};
  std::memcpy(halves.data(), &equal, sizeof equal);
  for (std::uint64_t& half : halves) half = (half & 0x0101010101010101) * 0x0102040810204080 >> 56;
  return halves[0] | (halves[1] << 8);
#endif
}

inline int checked(int number, int limit, const char* what) {
  if (number >= 0 && number < limit) return number;
  throw std::out_of_range(std::string("there is no ") + what + " " + std::to_string(number));
}

}  // namespace stonezero::detail

namespace stonezero::contract {

// What stands on a square, in one byte. Kinds are numbered as the description lists them.
class Stone {
 public:
  constexpr Stone() = default;  // nothing
  constexpr explicit Stone(Player owner, int kind = 0)
      : Stone(kind, abi::player_code(kind, index(owner))) {}
  static constexpr Stone neutral(int kind) { return {kind, abi::stone_code(kind, abi::kNobody)}; }

  constexpr bool operator==(const Stone&) const = default;
  constexpr bool empty() const { return code_ == Code{}; }
  constexpr bool belongs_to(Player player) const {
    return abi::kStoneParts.owners[number()] == index(player);
  }
  constexpr int kind() const { return abi::kStoneParts.kinds[number()]; }  // -1 for nothing
  // Of a stone that has one.
  constexpr Player owner() const {
    const int owner = abi::kStoneParts.owners[number()];
    return owner == abi::kNobody ? Player::kSecond : nth_player(owner);
  }

 private:
  friend detail::Access;
  enum class Code : std::uint8_t {};  // unlike a char, it aliases nothing

  constexpr Stone(int kind, int code)
      : code_(static_cast<Code>(kind >= 0 && kind < abi::kMostKinds ? code : 255)) {}
  constexpr int number() const { return static_cast<int>(code_); }

  Code code_{};
};

}  // namespace stonezero::contract

namespace stonezero::detail {

struct Access {
  static constexpr std::uint8_t code(contract::Stone stone) {
    return static_cast<std::uint8_t>(stone.code_);
  }
  static constexpr contract::Stone stone(std::uint8_t code) {
    contract::Stone stone;
    stone.code_ = static_cast<contract::Stone::Code>(code);
    return stone;
  }
};

}  // namespace stonezero::detail

namespace stonezero::contract {

// A position as StoneZero knows it: `setup` reads one, and `annotate` adds to one. Counters and
// marks are numbered as the description lists them.
class Board {
 public:
  explicit Board(abi::Board& data) : data_(&data) {}

  Squares squares() const { return {data_->files, data_->ranks}; }
  Stone operator[](detail::Located<Square> square) const {
    return detail::Access::stone(data_->stones[number(square)]);
  }

  // A shared counter takes no player.
  int counter(int which, Player player = Player::kFirst) const { return slot(which, player); }
  void set_counter(int which, Player player, int value) { slot(which, player) = value; }
  void set_counter(int which, int value) { slot(which, Player::kFirst) = value; }

  void mark(int which, detail::Located<Square> square) {
    data_->marks[number(square)] |= bit(which);
  }
  bool marked(int which, detail::Located<Square> square) const {
    return (data_->marks[number(square)] & bit(which)) != 0;
  }
  // The first square that has the mark.
  std::optional<Square> marked_square(int which) const {
    for (const Square square : squares()) {
      if (marked(which, square)) return square;
    }
    return std::nullopt;
  }

  // A number on a square, such as the seeds in a pit. It needs the description's `most_count`.
  int count(detail::Located<Square> square) const {
    return data_->layers > 0 ? data_->piles[0][number(square)] : 0;
  }
  void set_count(detail::Located<Square> square, int count) {
    data_->piles[detail::checked(0, data_->layers, "most_count, to set count")][number(square)] =
        static_cast<std::uint8_t>(detail::checked(count, 256, "room for the count"));
  }

  // The stone so far under the top one, from 1. It needs the description's `tallest_stack`.
  Stone under(detail::Located<Square> square, int depth) const {
    const bool inside = depth > 0 && depth < data_->layers;
    return detail::Access::stone(inside ? data_->piles[depth][number(square)] : 0);
  }
  // Puts a stone at the bottom of the square's stack.
  void add_under(detail::Located<Square> square, Stone stone) {
    int depth = 1;
    while (!under(square, depth).empty()) ++depth;
    data_->piles[detail::checked(depth, data_->layers, "room in tallest_stack at depth")]
                [number(square)] = detail::Access::code(stone);
  }

  abi::Board& data() const { return *data_; }  // for StoneZero's own use

 private:
  int number(detail::Located<Square> square) const {
    return detail::checked(square, data_->files, data_->ranks);
  }
  static int bit(int mark) { return 1 << detail::checked(mark, abi::kMostMarks, "mark"); }
  std::int32_t& slot(int counter, Player player) const {
    return abi::counter_of(*data_, detail::checked(counter, abi::kMostCounters, "counter"),
                           detail::checked(index(player), abi::kMostPlayers, "player"));
  }

  abi::Board* data_;
};

// A value for each square, as plain bytes, to keep in a position. It starts empty. A square that
// is off it ends the call with an error that gives the line.
template <int Files, int Ranks = Files, class T = Stone>
class Grid {
 public:
  // The board's stones. It may be smaller than the grid.
  static Grid from(const Board& board) {
    Grid grid;
    for (const Square square : board.squares()) grid[square] = board[square];
    return grid;
  }

  static constexpr Squares squares() { return {Files, Ranks}; }
  static constexpr bool contains(Square square) { return squares().contains(square); }

  constexpr bool operator==(const Grid&) const = default;
  constexpr T& operator[](detail::Located<Square> square) {
    return values_[detail::checked(square, Files, Ranks)];
  }
  constexpr const T& operator[](detail::Located<Square> square) const {
    return values_[detail::checked(square, Files, Ranks)];
  }

  // Whether the square is on the grid and has this value.
  constexpr bool holds(Square square, const T& value) const {
    return contains(square) && values_[(square.rank * Files) + square.file] == value;
  }
  constexpr int count(const T& value) const {
    int found = 0;
    for (const T& each : values_) found += each == value ? 1 : 0;
    return found;
  }

  // The squares that have this value.
  SquareSet<Files, Ranks> where(const T& value) const {
    SquareSet<Files, Ranks> set;
    std::size_t number = 0;
    if constexpr (std::is_same_v<T, Stone>) {
#pragma GCC unroll 23
      for (; number + 16 <= values_.size(); number += 16) {
        set.words_[number / 64] |=
            detail::equal_bytes(&values_[number], detail::Access::code(value)) << (number % 64);
      }
      if constexpr (sizeof values_ > 16 && sizeof values_ % 16 != 0) {  // the last 16 overlap
        const std::uint64_t last =
            detail::equal_bytes(&values_[sizeof values_ - 16], detail::Access::code(value));
        set.words_[number / 64] |= last >> (16 - (sizeof values_ % 16)) << (number % 64);
        return set;
      }
    }
    for (; number < values_.size(); ++number) {
      set.words_[number / 64] |= std::uint64_t{values_[number] == value} << (number % 64);
    }
    return set;
  }

 private:
  std::array<T, static_cast<std::size_t>(Files) * Ranks> values_{};
};

// A net's inputs that a game adds to the derived ones. Every position must make the same calls.
class Features {
 public:
  explicit Features(abi::Features& data) : data_(&data) {}

  // An input for each square, which is on where `is_on(square)`.
  template <class Test>
  void squares(const Test& is_on) {
    const int plane = detail::checked(data_->planes++, abi::kMostFeaturePlanes, "room for plane");
    std::uint16_t* bits = data_->squares;
    for (const Square square : Squares(data_->files, data_->ranks)) {
      *bits++ |= is_on(square) ? 1 << plane : 0;
    }
  }

  // So many inputs, of which one is on. Values outside count as the first or the last.
  void one_of(int value, int choices) {
    const int number =
        detail::checked(data_->numbers++, abi::kMostFeatureChoices, "room for one_of");
    data_->values[number] = value;
    data_->choices[number] = choices;
  }

 private:
  abi::Features* data_;
};

}  // namespace stonezero::contract
