// Moves and outcomes, as they cross a game's table.
#pragma once

#include <bit>
#include <span>
#include <string>
#include <tuple>

#include "core/random.h"
#include "env/rules/geometry.h"

namespace stonezero {

inline contract::Square from_square(const abi::Move& move) {
  return {move.from_file, move.from_rank};
}
inline contract::Square to_square(const abi::Move& move) { return {move.to_file, move.to_rank}; }
inline auto fields_of(const abi::Move& move) {
  return std::tie(move.form, move.kind, move.from_rank, move.from_file, move.to_rank, move.to_file);
}
inline bool same_move(const abi::Move& a, const abi::Move& b) {
  return fields_of(a) == fields_of(b);
}
std::string describe_move(const abi::Move& move);  // as the call that lists it
abi::Move image_of(const contract::Description& game, const abi::Move& move, const BoardMap& map);

inline float weight_of(const abi::Move& outcome) { return std::bit_cast<float>(outcome.to_rank); }
double total_weight(std::span<const abi::Move> outcomes);
// The one that lies so far through their weights, from 0 to 1.
const abi::Move& outcome_at(std::span<const abi::Move> outcomes, double share);
// Any of a position's moves, or one of its outcomes by their weights.
const abi::Move& random_move(std::span<const abi::Move> listed, Random& random);

}  // namespace stonezero
