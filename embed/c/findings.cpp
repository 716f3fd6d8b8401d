#include "embed/c/findings.h"

namespace stonezero::c_api {
namespace {

MoverValue or_score_alone(const std::optional<MoverValue>& chances, float score) {
  return chances.value_or(MoverValue{.score = score});
}

}  // namespace

Findings::Findings(const Game& rules, const State& state, const Analysis& found)
    : line_(rules.line_text(state, found.line)) {
  for (const std::string& move : line_) line_pointers_.push_back(move.c_str());
  moves_.reserve(found.moves.size());
  for (const MoveAnalysis& move : found.moves) {
    const MoverValue chances = or_score_alone(move.chances, move.value.score);
    candidates_.push_back({.move = moves_.emplace_back(rules.move_text(state, move.action)).c_str(),
                           .chances = {chances.win(), chances.draw, chances.loss()},
                           .prior = move.prior,
                           .visits = move.visits,
                           .proven = move.proven ? 1 : 0,
                           .has_chances = move.chances ? 1 : 0,
                           .score = move.value.score});
  }
  const float score = found.value.value_or(MoverValue()).score;
  const MoverValue chances = or_score_alone(found.chances, score);
  analysis_ = {.move = line_pointers_[0],
               .line = line_pointers_.data(),
               .chances = {chances.win(), chances.draw, chances.loss()},
               .nodes = found.nodes,
               .line_length = static_cast<int>(line_.size()),
               .candidate_count = static_cast<int>(candidates_.size()),
               .proven = static_cast<int>(found.proof ? found.proof->result : Result::kNone),
               .has_chances = found.chances ? 1 : 0,
               .score = score};
}

}  // namespace stonezero::c_api
