// Part of <stonezero/game.h>: moves, and the list that a game puts them in.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "square_set.h"
#include "table.h"

namespace stonezero::detail {

// Which forms of move the game's code can list, whether or not any game has reached them yet. A
// function of BasicMoveList is compiled only if it is called, and then adds its form at load time.
// `Game` tells apart the games that are compiled together. GCC would share these among all the
// loaded games, unless they are hidden by name.
template <class Game>
[[gnu::visibility("hidden")]] inline std::uint32_t forms_in_use = 0;
template <class Game, std::uint32_t Forms>
[[gnu::visibility("hidden")]] inline const bool kInUse = (forms_in_use<Game> |= Forms) != 0;

template <class Rules, class Game>
class Exported;

template <class Game>
class BasicMoveList {
  using Square = contract::Square;

 public:
  // A list that only counts, as for a `result` that asks whether there is any move.
  BasicMoveList() = default;
  BasicMoveList(abi::Move* out, int room, const std::vector<std::string>& names,
                abi::Placed* placed = nullptr)
      : out_(out), room_(room), names_(&names), placed_(placed) {}

  int size() const { return listed_ + set_apart_; }
  bool empty() const { return size() == 0; }
  int listed() const { return listed_; }  // for StoneZero's own use

  void place(Square square) {
    if (placed_ != nullptr && kLargestBoard.contains(square)) {
      placed_->ranks[square.rank] |= std::uint32_t{1} << square.file;
      ++set_apart_;
    } else {
      add<abi::kPlaces>(abi::kPlaces, 0, square, square);
    }
  }
  void place(Square square, int kind) {
    add<abi::kPlaces | abi::kPlacesKinds>(abi::kPlaces, kind, square, square);
  }

  void step(Square from, Square to) { add<abi::kSteps>(abi::kSteps, 0, from, to); }
  void step(Square from, Square to, int kind) {
    add<abi::kSteps | abi::kStepsKinds>(abi::kSteps, kind, from, to);
  }

  // One of the description's `named_moves`.
  void named(std::string_view name) {
    add<abi::kNames>(abi::kNames, names_ == nullptr ? 0 : number_of(name), {}, {});
  }

  template <int Files, int Ranks>
  void place_each(const contract::SquareSet<Files, Ranks>& squares) {
    if constexpr (Files <= abi::kLongestSide && Ranks <= abi::kLongestSide) {
      if (placed_ != nullptr) {
#pragma GCC unroll 19
        for (int rank = 0; rank < Ranks; ++rank) placed_->ranks[rank] |= squares.files_of(rank);
        set_apart_ += squares.size();
        return;
      }
    }
    BasicMoveList own = *this;  // which can stay in registers
    for (int word = 0; const std::uint64_t all : squares.words_) {
      for (std::uint64_t bits = all; bits != 0; bits &= bits - 1) {
        const unsigned number = (64 * word) + std::countr_zero(bits);
        const Square square = {static_cast<int>(number % Files), static_cast<int>(number / Files)};
        own.template add<abi::kPlaces>(abi::kPlaces, 0, square, square);
      }
      ++word;
    }
    listed_ = own.listed_;
  }

  // For boards up to 8x8: a move for each bit of a mask, where a square's is 8 * rank + file.
  void place_each(std::uint64_t squares) {
    for (; squares != 0; squares &= squares - 1) place(lowest(squares));
  }
  void step_each(std::uint64_t from, contract::Offset way) {
    for (; from != 0; from &= from - 1) step(lowest(from), lowest(from) + way);
  }

 private:
  static constexpr contract::Squares kLargestBoard = {abi::kLongestSide, abi::kLongestSide};

  static Square lowest(std::uint64_t mask) {
    return {std::countr_zero(mask) % 8, std::countr_zero(mask) / 8};
  }

  int number_of(std::string_view name) const {
    for (std::size_t i = 0; i < names_->size(); ++i) {
      if ((*names_)[i] == name) return static_cast<int>(i);
    }
    throw std::invalid_argument("the move '" + std::string(name) +
                                "' is not among the description's named_moves");
  }

  template <std::uint32_t Forms>
  void add(int form, int kind, Square from, Square to) {
    static_cast<void>(&kInUse<Game, Forms>);
    const int at = listed_++;
    if (at < room_) out_[at] = {form, kind, from.file, from.rank, to.file, to.rank};
  }

  abi::Move* out_ = nullptr;
  int room_ = 0;
  int listed_ = 0;
  int set_apart_ = 0;
  const std::vector<std::string>* names_ = nullptr;
  abi::Placed* placed_ = nullptr;
};

}  // namespace stonezero::detail

namespace stonezero::contract {

using MoveList = detail::BasicMoveList<void>;

// What may happen next by chance. An outcome is a number from 0 to 32,767, which `play` then gets.
class ChanceList {
 public:
  ChanceList() = default;  // it only counts
  ChanceList(abi::Move* out, int room) : out_(out), room_(room) {}

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }

  // Its chance is its share of all the weights. One that weighs nothing is left out.
  void add(int outcome, double weight = 1) {
    if (weight == 0) return;
    const int at = size_++;
    const auto rounded = static_cast<float>(weight);
    const auto bits = __builtin_bit_cast(std::int32_t, rounded);
    if (at < room_) out_[at] = {abi::kOutcomes, outcome, 0, 0, 0, bits};
    sound_ &= abi::is_sound_outcome(outcome, bits);
    drawn_ = total_ <= mark_ ? outcome : drawn_;
    total_ += rounded;
  }

 private:
  template <class, class>
  friend class detail::Exported;

  abi::Move* out_ = nullptr;
  int room_ = 0;
  int size_ = 0;
  // For a draw, which stores no list: the last outcome that starts at or before the mark.
  double mark_ = 0;
  double total_ = 0;
  int drawn_ = -1;
  bool sound_ = true;
};

// One of the moves that `moves` listed, or of the outcomes that `chances` did.
struct Move {
  enum class Form : std::uint8_t { kPlace, kStep, kNamed, kOutcome };

  constexpr bool operator==(const Move&) const = default;
  constexpr bool is_place() const { return form == Form::kPlace; }
  constexpr bool is_step() const { return form == Form::kStep; }
  constexpr bool is_outcome() const { return form == Form::kOutcome; }
  constexpr bool is(std::string_view wanted) const { return name == wanted; }

  Form form = Form::kPlace;
  Square from{};  // a placement's is its `to`
  Square to{};
  int kind = 0;
  std::string_view name{};  // NOLINT(readability-redundant-member-init): may be left out
  int outcome = 0;
};

// How a move is clicked and drawn. `to` may lie just off the board, where a stone leaves it.
struct Path {
  bool from_hand = false;
  std::optional<Square> from = std::nullopt;
  std::optional<Square> over = std::nullopt;  // a stone that is jumped or taken
  std::optional<Square> to = std::nullopt;
};

}  // namespace stonezero::contract
