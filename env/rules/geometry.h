// A board's cells, their names, and the ways that it maps onto itself.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "env/include/stonezero/description.h"

namespace stonezero {

// A turn or a reflection of the board.
struct BoardMap {
  contract::Offset file_step;  // what one file to the right becomes
  contract::Offset rank_step;
  contract::Square origin;        // what a1 becomes
  std::vector<uint16_t> squares;  // each square's image, by number. A hole's is itself

  contract::Offset operator()(contract::Offset way) const {
    return (file_step * way.files) + (rank_step * way.ranks);
  }
  contract::Square operator()(contract::Square square) const {
    return origin + (*this)(square - contract::Square{});
  }
};

// Squares are numbered rank by rank. A cell is a square that is not a hole.
class Geometry {
 public:
  explicit Geometry(const contract::Description& game);

  int files() const { return files_; }
  int ranks() const { return ranks_; }
  int squares() const { return files_ * ranks_; }
  int number(contract::Square square) const { return (square.rank * files_) + square.file; }
  contract::Square square(int number) const { return {number % files_, number / files_}; }
  bool is_cell(contract::Square square) const {
    return contract::Squares(files_, ranks_).contains(square) && is_cell_[number(square)] != 0;
  }
  const std::vector<uint16_t>& cells() const { return cells_; }
  const std::vector<uint16_t>& holes() const { return holes_; }

  std::optional<contract::Square> parse_square(std::string_view text) const;

  // Those that keep the cells, and the declared steps. The identity is the first. Models depend
  // on their order.
  std::vector<BoardMap> maps() const;

  // The places in `maps()` of all that these generate. Throws an InputError if the board lacks one.
  std::vector<int> group(const std::vector<contract::Symmetry>& generators) const;

 private:
  std::optional<BoardMap> fitted(contract::Offset file_step, contract::Offset rank_step) const;

  int files_;
  int ranks_;
  bool hexagonal_;
  std::vector<contract::Offset> steps_;
  std::vector<std::array<contract::Square, 2>> steps_with_kinds_;
  std::vector<uint8_t> is_cell_;
  std::vector<uint16_t> cells_;
  std::vector<uint16_t> holes_;
};

}  // namespace stonezero
