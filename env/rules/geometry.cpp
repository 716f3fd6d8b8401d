#include "env/rules/geometry.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "core/error.h"

namespace stonezero {
namespace {

using contract::Offset;
using contract::Square;
using contract::Symmetry;

using Axes = std::pair<Offset, Offset>;  // a map's file step and rank step

// On hexagonal cells each rank lies half a cell to the right of the one below.
std::optional<Axes> axes_of(Symmetry symmetry, bool hexagonal) {
  switch (symmetry) {
    case Symmetry::kNone:
      return Axes{{1, 0}, {0, 1}};
    case Symmetry::kMirrorFiles:
      return Axes{{-1, 0}, {hexagonal ? -1 : 0, 1}};
    case Symmetry::kMirrorRanks:
      return Axes{{1, 0}, {hexagonal ? 1 : 0, -1}};
    case Symmetry::kMirrorDiagonal:
      return Axes{{0, 1}, {1, 0}};
    case Symmetry::kMirrorAntiDiagonal:
      return Axes{{0, -1}, {-1, 0}};
    case Symmetry::kHalfTurn:
      return Axes{{-1, 0}, {0, -1}};
    case Symmetry::kQuarterTurn:
      if (!hexagonal) return Axes{{0, 1}, {-1, 0}};
      break;
    case Symmetry::kThirdTurn:
      if (hexagonal) return Axes{{-1, 1}, {-1, 0}};
      break;
    case Symmetry::kSixthTurn:
      if (hexagonal) return Axes{{0, 1}, {-1, 1}};
      break;
  }
  return std::nullopt;
}

}  // namespace

Geometry::Geometry(const contract::Description& game)
    : files_(game.files),
      ranks_(game.ranks),
      hexagonal_(game.cells == contract::Cells::kHexagonal),
      steps_(game.steps),
      steps_with_kinds_(game.steps_with_kinds),
      is_cell_(squares(), 1) {
  for (const Square hole : game.holes) is_cell_[number(hole)] = 0;
  for (int each = 0; each < squares(); ++each) {
    (is_cell_[each] != 0 ? cells_ : holes_).push_back(static_cast<uint16_t>(each));
  }
}

std::optional<Square> Geometry::parse_square(std::string_view text) const {
  const std::string name = lower(text);
  for (const int cell : cells_) {
    if (square_name(square(cell)) == name) return square(cell);
  }
  return std::nullopt;
}

std::optional<BoardMap> Geometry::fitted(Offset file_step, Offset rank_step) const {
  BoardMap map = {file_step, rank_step, {}, std::vector<uint16_t>(squares())};
  for (const Offset step : steps_) {
    if (std::ranges::find(steps_, map(step)) == steps_.end()) return std::nullopt;
  }
  // The first cell's image must be the first of the images.
  const auto order = [](Square each) { return std::pair(each.rank, each.file); };
  Square first = map(square(cells_[0]));
  for (const int cell : cells_) first = std::ranges::min(first, map(square(cell)), {}, order);
  map.origin += square(cells_[0]) - first;

  std::iota(map.squares.begin(), map.squares.end(), 0);
  for (const int cell : cells_) {
    if (!is_cell(map(square(cell)))) return std::nullopt;
    map.squares[cell] = static_cast<uint16_t>(number(map(square(cell))));
  }
  for (const auto& [from, to] : steps_with_kinds_) {
    if (std::ranges::count(steps_with_kinds_, std::array{map(from), map(to)}) == 0)
      return std::nullopt;
  }
  return map;
}

std::vector<BoardMap> Geometry::maps() const {
  const std::span<const Offset> ways = hexagonal_ ? std::span<const Offset>(contract::kSixWays)
                                                  : std::span<const Offset>(contract::kOrthogonal);
  // The mirror of the ranks is second, as the usual way to see the board from the other side.
  std::vector<BoardMap> all;
  for (size_t turn = 0; turn < ways.size(); ++turn) {
    for (const size_t side : {size_t{1}, ways.size() - 1}) {
      auto map = fitted(ways[turn], ways[(turn + side) % ways.size()]);
      // On a single line of cells, a reflection may move nothing.
      const auto same = [&](const BoardMap& known) { return known.squares == map->squares; };
      if (map && std::ranges::none_of(all, same)) all.push_back(std::move(*map));
    }
  }
  return all;
}

std::vector<int> Geometry::group(const std::vector<Symmetry>& generators) const {
  const std::vector<BoardMap> all = maps();
  const auto place_of = [&](std::optional<Axes> axes) {
    const auto found = std::ranges::find_if(
        all, [&](const BoardMap& map) { return Axes(map.file_step, map.rank_step) == axes; });
    if (found != all.end()) return static_cast<int>(found - all.begin());
    throw InputError(
        "symmetries: one of them does not map the board and its steps onto themselves");
  };
  std::vector<int> members = {0};
  for (size_t next = 0; next < members.size(); ++next) {
    for (const Symmetry generator : generators) {
      const BoardMap& turn = all[place_of(axes_of(generator, hexagonal_))];
      const BoardMap& known = all[members[next]];
      const int product = place_of(Axes(turn(known.file_step), turn(known.rank_step)));
      if (std::ranges::count(members, product) == 0) members.push_back(product);
    }
  }
  std::ranges::sort(members);
  return members;
}

}  // namespace stonezero
