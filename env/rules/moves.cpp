#include "env/rules/moves.h"

#include <algorithm>

#include "core/format.h"

namespace stonezero {

std::string describe_move(const abi::Move& move) {
  const std::string kind = move.kind == 0 ? "" : formatted(", {}", move.kind);
  if (move.form == abi::kOutcomes) return formatted("the outcome {}", move.kind);
  if (move.form == abi::kNames) return formatted("named_moves[{}]", move.kind);
  if (move.form == abi::kPlaces)
    return formatted("place({}{})", square_name(to_square(move)), kind);
  return formatted("step({}, {}{})", square_name(from_square(move)), square_name(to_square(move)),
                   kind);
}

abi::Move image_of(const contract::Description& game, const abi::Move& move, const BoardMap& map) {
  if (move.form == abi::kNames) {
    const auto& ways = game.named_ways;
    if (move.kind >= std::ssize(ways)) return move;
    const auto image = std::ranges::find(ways, map(ways[move.kind]));
    return {move.form, image == ways.end() ? move.kind : static_cast<int>(image - ways.begin()),
            0,         0,
            0,         0};
  }
  const contract::Square from = map(from_square(move));
  const contract::Square to = map(to_square(move));
  return {move.form, move.kind, from.file, from.rank, to.file, to.rank};
}

double total_weight(std::span<const abi::Move> outcomes) {
  double total = 0;
  for (const abi::Move& each : outcomes) total += weight_of(each);
  return total;
}

const abi::Move& outcome_at(std::span<const abi::Move> outcomes, double share) {
  const double wanted = share * total_weight(outcomes);
  size_t passed = 0;
  double sum = 0;
  for (const abi::Move& each : outcomes) passed += (sum += weight_of(each)) <= wanted ? 1 : 0;
  return outcomes[std::min(passed, outcomes.size() - 1)];
}

const abi::Move& random_move(std::span<const abi::Move> listed, Random& random) {
  if (listed[0].form == abi::kOutcomes) return outcome_at(listed, random.fraction());
  return listed[random.below(static_cast<int>(listed.size()))];
}

}  // namespace stonezero
