#include "embed/c/findings.h"

namespace stonezero::c_api {

Findings::Findings(const Game& rules, const State& state, const Analysis& found)
    : line_(rules.line_text(state, found.line)) {
  for (const std::string& move : line_) line_pointers_.push_back(move.c_str());
  moves_.reserve(found.moves.size());
  for (const MoveAnalysis& move : found.moves) {
    candidates_.push_back({.move = moves_.emplace_back(rules.move_text(state, move.action)).c_str(),
                           .chances = {move.value.win(), move.value.draw, move.value.loss()},
                           .prior = move.prior,
                           .visits = move.visits,
                           .proven = move.proven ? 1 : 0});
  }
  const MoverValue value = found.value.value_or(MoverValue());
  analysis_ = {.move = line_pointers_[0],
               .line = line_pointers_.data(),
               .chances = {value.win(), value.draw, value.loss()},
               .nodes = found.nodes,
               .line_length = static_cast<int>(line_.size()),
               .candidate_count = static_cast<int>(candidates_.size()),
               .proven = static_cast<int>(found.proof ? found.proof->result : Result::kNone)};
}

}  // namespace stonezero::c_api
