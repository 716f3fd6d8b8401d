// The observation and the net's features of a game file. docs/formats.md gives their layout.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "env/derived/byte_map.h"
#include "env/derived/survey.h"

namespace stonezero {

// The squares where one side's moves end and start.
struct MoveSquares {
  explicit MoveSquares(const Geometry& geometry)
      : board(geometry.files(), geometry.ranks()), files(geometry.files()) {
    std::fill_n(flags.data(), geometry.squares(), 0);
  }

  void add(const abi::Move& move) {
    if (move.form == abi::kNames || !board.contains(to_square(move)) ||
        !board.contains(from_square(move))) {
      return;
    }
    flags[(move.to_rank * files) + move.to_file] |= 1;
    if (move.form == abi::kSteps) flags[(move.from_rank * files) + move.from_file] |= 2;
  }

  void add(const abi::Placed& placed, int ranks) {
    for (int rank = 0; rank < abi::kLongestSide; ++rank) {
      if (placed.ranks[rank] == 0) continue;
      count += std::popcount(placed.ranks[rank]);
      uint32_t bits = rank < ranks ? placed.ranks[rank] & ((1U << files) - 1) : 0;
      for (; bits != 0; bits &= bits - 1) flags[(rank * files) + std::countr_zero(bits)] |= 1;
    }
  }

  contract::Squares board;
  int files;
  int count = 0;                                 // of all the moves
  std::array<uint8_t, abi::kMostSquares> flags;  // by square: 1 for an end, plus 2 for a start
};

// Element i is where `map` has i.
std::vector<uint16_t> inverse(const std::vector<uint16_t>& map);

class Inputs {
 public:
  static constexpr int kMostFeatures = 32'767;

  // The book must outlive it. Throws an InputError if there would be too many features.
  Inputs(const RuleBook& book, const Survey& survey, int max_legal);

  // Sets the sizes of observations and features. They point into this object.
  void describe(GameInfo& info) const;

  std::span<const uint16_t> seen_at(Player viewer) const { return seen_at_[index(viewer)]; }

  void observe(const abi::Board& board, Player viewer, uint8_t* planes) const;

  bool sees_moves() const { return move_planes_ > 0; }

  // Of an unfinished game. It lists the mover's moves unless they are given. Returns how many are
  // on.
  int list_features(StateRef state, Status status, Feature* out,
                    const MoveSquares* legal = nullptr) const;
  // The same, with a byte for every feature.
  void write_features(StateRef state, Status status, uint8_t* row, const MoveSquares* legal) const;

 private:
  template <class Item>
  class Writer;

  void lay_out_features();
  void map_to_first_version();
  template <Isa Set>
  void write_planes(const abi::Board& board, Player viewer, uint8_t* planes) const;
  int stack_planes() const;
  int count_owners() const { return book_->is_duel() ? 1 : 1 + book_->seats(); }
  int move_sides() const { return book_->is_duel() ? 2 : 1; }
  template <class Item>
  int add_features(StateRef state, Status status, Item* out, const MoveSquares* legal) const;
  template <class Item>
  void add_moves(StateRef state, abi::Board& board, Player mover, const MoveSquares* legal,
                 Writer<Item>& writer) const;
  template <class Item>
  void add_own(StateRef state, Writer<Item>& writer) const;

  const RuleBook* book_;
  int squares_;
  int max_legal_;
  int move_planes_;  // for each side: none, the moves' ends, or their starts too

  // Each of these is by viewer.
  std::array<std::vector<uint16_t>, kMostSeats> seen_at_;     // where each square appears
  std::array<ByteMap, kMostSeats> views_;                     // the same; empty if nothing moves
  std::array<std::vector<uint8_t>, kMostSeats> plane_codes_;  // each stone plane's stone
  std::array<std::array<Feature, 256>, kMostSeats>
      stone_base_{};  // by stone: its plane's first feature

  std::vector<uint8_t> plane_limits_;
  std::vector<Feature> former_features_;
  abi::Features own_layout_{};
  int feature_planes_ = 0;
  int features_ = 0;
  int max_features_ = 0;
};

}  // namespace stonezero
