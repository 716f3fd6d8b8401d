#include "cli/terminal/analysis.h"

#include "agent/bots/endgame.h"
#include "search/solver/solver.h"

namespace stonezero {
namespace {

// The solver's share of the budget. A position costs it far less than a simulation costs a bot.
constexpr int64_t kPositionsPerNode = 16;
constexpr int64_t kMostPositions = 20'000'000;
constexpr int64_t kTimeShare = 2;  // one part in so many

void try_to_solve(const Game& game, const State& state, const Budget& budget, Analysis& analysis) {
  Solver solver(game);
  solver.allow(
      {.nodes = kPositionsPerNode * std::min(budget.nodes, kMostPositions / kPositionsPerNode),
       .milliseconds = budget.milliseconds / kTimeShare});
  const Result result = solver.solve(state);
  if (result == Result::kNone) return;

  // The bot's own choice stays, if it is as good.
  const State next = game.after(state, analysis.best());
  const bool stays = solver.solve(next) == result;
  std::vector<Action> line = solver.line(stays ? next : state, result);
  if (stays) line.insert(line.begin(), analysis.best());
  prove(result, std::move(line), analysis);
  const MoverValue certain = FirstPlayerValue::from(result).for_mover(game.status(state).player);
  if (analysis.value) analysis.value = certain;
  if (!analysis.moves.empty() && analysis.moves[0].action == analysis.best()) {
    analysis.moves[0].value = certain;
    analysis.moves[0].proven = true;
  }
}

}  // namespace

Analysis analysis_of(const Game& game, Agent& agent, const State& state, const Budget& budget) {
  Analysis analysis = agent.think(state, budget);
  if (!analysis.proof && analysis.nodes > 0 && game.info().is_duel())
    try_to_solve(game, state, budget, analysis);
  agent.foretell(analysis);
  return analysis;
}

}  // namespace stonezero
