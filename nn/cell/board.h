#pragma once

#include <span>
#include <vector>

#include "nn/cell/kernels.h"
#include "nn/net_shape.h"

namespace stonezero {

// A game's board as the cell net's kernels see it, and the inputs that a position's features give.
class CellBoard {
 public:
  explicit CellBoard(const NetShape& shape);

  // All three point into this.
  cell::Grid grid() const;
  cell::Actions actions(std::span<const Action> legal) const {
    return {sites_.data(), legal.data(), static_cast<int>(legal.size())};
  }
  cell::Position read(std::span<const Feature> features);  // until the next call

 private:
  int find_chains(int stones);
  void describe_chains(int stones, int chains);
  void count_liberties(int empties);

  cell::Grid grid_{};
  bool hexagonal_;
  int stone_features_;
  int square_features_;
  std::vector<uint16_t> place_of_;
  std::vector<uint16_t> holes_;
  std::vector<cell::Site> sites_;
  std::vector<cell::Mark> by_feature_;  // a stone's row is its plane
  std::vector<uint16_t> empty_codes_;   // this and the next are by place
  std::vector<uint8_t> edges_;
  std::vector<int32_t> short_share_of_;  // by a chain's size

  std::vector<uint16_t> codes_;  // this and the next two are by place
  std::vector<uint16_t> parents_;
  std::vector<uint16_t> chain_of_;
  std::vector<uint16_t> stones_;
  std::vector<uint16_t> empties_;
  std::vector<uint16_t> links_;  // scratch space
  struct Chain {
    uint16_t size;
    uint16_t liberties;
    uint16_t edges;
  };
  std::vector<Chain> chains_;
  std::vector<uint16_t> by_chain_;  // this and the rest are as in a Position
  std::vector<uint16_t> chain_ends_;
  std::vector<float> shares_;
  std::vector<int32_t> short_shares_;
  std::vector<cell::Mark> marks_;
  std::vector<uint16_t> numbers_;
};

}  // namespace stonezero
