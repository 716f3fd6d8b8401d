#include "env/derived/action_space.h"

#include <algorithm>

#include "core/error.h"

namespace stonezero {
namespace {

using contract::Offset;
using contract::Square;

std::vector<Offset> step_offsets(const contract::Description& game) {
  std::vector<Offset> all = game.steps;
  for (int ranks = 1 - game.ranks; game.steps.empty() && ranks < game.ranks; ++ranks) {
    for (int files = 1 - game.files; files < game.files; ++files) all.push_back({files, ranks});
  }
  std::erase(all, Offset{});
  return all;
}

}  // namespace

ActionSpace::ActionSpace(const RuleBook& book)
    : game_(&book.description()),
      board_(book.geometry().files(), book.geometry().ranks()),
      files_(book.geometry().files()),
      kinds_(book.description().kinds.size()),
      places_(book.geometry().squares(), kNoAction) {
  const Geometry& geometry = book.geometry();
  const auto kinds_of = [&, forms = book.table().forms](uint32_t form, uint32_t with_kinds) {
    if ((forms & form) == 0) return 0;
    return (forms & with_kinds) == 0 ? 1 : static_cast<int>(kinds_);
  };

  for (int kind = 0; kind < kinds_of(abi::kPlaces, abi::kPlacesKinds); ++kind) {
    add_kind(book, abi::kPlaces, kind, {});
    if (kind == 0) places_of_a_kind_ = size();
  }
  const int step_kinds = kinds_of(abi::kSteps, abi::kStepsKinds);
  if (step_kinds > 0) steps_.assign(places_.size() * places_.size(), kNoAction);
  if (step_kinds > 1) later_steps_ = steps_;
  int wanted = size();
  for (int kind = 0; kind < step_kinds && (kind < 2 || size() <= kMostActions); ++kind) {
    const int before = size();
    for (const Offset way : step_offsets(book.description()))
      add_kind(book, abi::kSteps, kind, way);
    if (kind == 0) wanted = size();
    if (kind == 1) steps_of_a_kind_ = size() - before;
  }
  first_name_ = size();
  const int names =
      kinds_of(abi::kNames, 0) * static_cast<int>(book.description().named_moves.size());
  const int centre = geometry.number({geometry.files() / 2, geometry.ranks() / 2});
  for (int name = 0; name < names; ++name) {
    moves_.push_back({abi::kNames, name, 0, 0, 0, 0});
    sites_.push_back({static_cast<uint16_t>(site_kinds_++), static_cast<uint16_t>(centre),
                      ActionSite::kNowhere});
  }

  wanted += (std::max(step_kinds - 1, 0) * steps_of_a_kind_) + names;
  const int most = book.has_chance() ? kMostActions + 1 - abi::kMostOutcomes : kMostActions;
  if (wanted <= most) return;
  throw InputError(
      "{} would have {} actions, and {} is the most; list in the description's `steps` only the "
      "offsets that a step can have",
      book.description().name, wanted, most);
}

void ActionSpace::add_kind(const RuleBook& book, int form, int kind, Offset way) {
  const Geometry& geometry = book.geometry();
  const auto& with_kinds = book.description().steps_with_kinds;
  const bool limited = form == abi::kSteps && kind > 0 && !with_kinds.empty();
  const int before = size();
  for (const int cell : geometry.cells()) {
    const Square from = geometry.square(cell);
    const Square to = from + way;
    if (!geometry.is_cell(to)) continue;
    if (limited && std::ranges::count(with_kinds, std::array{from, to}) == 0) continue;
    if (kind == 0 && form == abi::kPlaces) places_[cell] = size();
    if (kind < 2 && form == abi::kSteps) {
      (kind == 0 ? steps_ : later_steps_)[(cell * places_.size()) + geometry.number(to)] = size();
    }
    moves_.push_back({form, kind, from.file, from.rank, to.file, to.rank});
    sites_.push_back({static_cast<uint16_t>(site_kinds_), static_cast<uint16_t>(cell),
                      static_cast<uint16_t>(geometry.number(to))});
  }
  if (size() > before) ++site_kinds_;
}

std::vector<Action> ActionSpace::mapped(const BoardMap& map) const {
  std::vector<Action> images;
  images.reserve(moves_.size());
  for (const abi::Move& move : moves_)
    images.push_back(static_cast<Action>(number(image_of(*game_, move, map))));
  return images;
}

}  // namespace stonezero
