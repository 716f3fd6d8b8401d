// Conjunctions of squares' contents, which an MLP works out from the stones among its features.
// docs/formats.md gives their numbering, on which models depend.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "env/types.h"

namespace stonezero {

enum class PatternKind : uint8_t {
  kPairs,  // a stone, and the first stone that it meets in a direction
  kLines,  // what is on a few squares in a line, unless all are empty
};
constexpr std::array<std::string_view, 2> kPatternNames = {"pairs", "lines"};

// One kind of pattern on one game's board. A site is some squares in a line, and has a row of the
// table for each thing that they can hold. A board gives each square 0, or 1 plus its stone's
// plane.
class Patterns {
 public:
  static constexpr int kMostRows = 65'535;

  // Throws an InputError if the board has no site, or too many rows.
  Patterns(PatternKind kind, const GameInfo& info);

  PatternKind kind() const { return kind_; }
  std::string_view name() const { return kPatternNames[static_cast<int>(kind_)]; }
  int rows() const { return static_cast<int>(sites_.size()) * site_rows_; }
  int site_rows() const { return site_rows_; }
  const std::vector<std::vector<uint16_t>>& sites() const { return sites_; }

  // The rows come in runs, of which at most one row each is on. These are their ends.
  const std::vector<int>& run_ends() const { return run_ends_; }
  int most_on() const { return static_cast<int>(run_ends_.size()); }

  // Returns how many rows are on. `out` needs room for most_on() + kListSlack.
  int list(std::span<const Feature> features, uint16_t* out) const;

 private:
  static constexpr int kMostWays = 4;
  static constexpr int kLongestLine = 4;
  static constexpr int kMostSquares = 1024;
  static constexpr int kMostRays = 256;

  // A square's place on the ray that runs through it in one direction.
  struct Place {
    uint16_t first_site;  // the pair that ends here and begins one square before
    uint8_t ray;
    uint8_t step;  // from the ray's start
  };

  void add_pairs(std::span<const std::vector<uint16_t>> rays);
  void add_lines(std::span<const std::vector<uint16_t>> rays);
  int list_pairs(const uint8_t* board, uint16_t* out) const;
  int list_lines(const uint8_t* board, uint16_t* out) const;

  PatternKind kind_;
  int squares_;
  int planes_;
  int ways_;
  int site_rows_ = 0;
  std::vector<std::vector<uint16_t>> sites_;
  std::vector<int> run_ends_;
  // By feature: its square and its code. Other features go to a spare square.
  std::vector<std::pair<uint16_t, uint8_t>> stones_;
  std::vector<std::array<Place, kMostWays>> places_;            // for pairs, by square
  std::vector<std::array<uint16_t, kLongestLine>> squares_of_;  // for lines, by site
};

}  // namespace stonezero
