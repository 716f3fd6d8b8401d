#include "embed/c/findings.h"

#include "embed/c/game.h"

namespace stonezero::c_api {
namespace {

// A win, a draw and a loss. A solo game's score is a payoff, which says nothing of those.
std::array<double, 3> or_score_alone(const Game& rules, const std::optional<MoverValue>& chances,
                                     float score) {
  if (rules.info().seats == 1) return {};
  const MoverValue value = chances.value_or(MoverValue{.score = score});
  return {value.win(), value.draw, value.loss()};
}

std::vector<double> payoffs_of(const Game& rules, const State& state, const Analysis& found) {
  if (!rules.info().is_duel() || !found.chances) return found.payoffs;
  const double lead = FirstPlayerValue::from(*found.chances, rules.status(state).player).score;
  return {(1 + lead) / 2, (1 - lead) / 2};
}

}  // namespace

Findings::Findings(const Game& rules, const State& state, const Analysis& found)
    : line_(rules.line_text(state, found.line)), payoffs_(payoffs_of(rules, state, found)) {
  for (const std::string& move : line_) line_pointers_.push_back(move.c_str());
  moves_.reserve(found.moves.size());
  for (const MoveAnalysis& move : found.moves) {
    const auto [win, draw, loss] = or_score_alone(rules, move.chances, move.value.score);
    candidates_.push_back({.move = moves_.emplace_back(rules.move_text(state, move.action)).c_str(),
                           .chances = {win, draw, loss},
                           .prior = move.prior,
                           .visits = move.visits,
                           .proven = move.proven ? 1 : 0,
                           .has_chances = move.chances ? 1 : 0,
                           .score = move.value.score});
  }
  const float score = found.value.value_or(MoverValue()).score;
  const auto [win, draw, loss] = or_score_alone(rules, found.chances, score);
  analysis_ = {.move = line_pointers_[0],
               .line = line_pointers_.data(),
               .chances = {win, draw, loss},
               .nodes = found.nodes,
               .line_length = static_cast<int>(line_.size()),
               .candidate_count = static_cast<int>(candidates_.size()),
               .proven = result_code(found.proof ? found.proof->result : Result::kNone),
               .has_chances = found.chances ? 1 : 0,
               .score = score,
               .payoffs = payoffs_.empty() ? nullptr : payoffs_.data()};
}

}  // namespace stonezero::c_api
