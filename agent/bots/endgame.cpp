#include "agent/bots/endgame.h"

#include <algorithm>

#include "agent/bots/forced_win.h"

namespace stonezero {
namespace {

constexpr float kHopelessScore = -0.9F;
constexpr int kLongestDefence = 64;  // actions
// Positions for the search of a defence. One costs about a fiftieth of a simulation.
constexpr int64_t kLeastPositions = 2000;  // whatever the budget
constexpr int64_t kPositionsPerNode = 32;
constexpr int64_t kMostPositions = 4'000'000;

// The choice, then the other searched actions in their order, then the rest.
std::vector<Action> by_preference(const Game& game, const State& state, const Analysis& analysis) {
  std::vector<Action> actions;
  std::vector<bool> listed(game.info().actions);
  std::vector<bool> searched(game.info().actions);
  const auto add = [&](Action action) {
    if (!listed[action]) actions.push_back(action);
    listed[action] = true;
  };
  add(analysis.best());
  const auto lost = [](const MoveAnalysis& move) { return move.proven && move.value.score <= -1; };
  for (const MoveAnalysis& move : analysis.moves) {
    searched[move.action] = true;
    if (!lost(move)) add(move.action);
  }
  for (const Action action : game.legal_actions(state)) {
    if (!searched[action]) add(action);
  }
  for (const MoveAnalysis& move : analysis.moves) add(move.action);
  return actions;
}

// Drops the actions that are shown to lose, in the order of preference.
class Defence {
 public:
  Defence(const Game& game, const State& state, Analysis& analysis)
      : game_(&game),
        state_(state),
        analysis_(&analysis),
        actions_(by_preference(game, state, analysis)) {}

  // Moves on to the first action whose position does not lose. False, with no change, if all do.
  template <class Loses>
  bool avoid(const Loses& loses) {
    const auto safe = std::ranges::find_if_not(
        actions_, [&](Action action) { return loses(game_->after(state_, action)); });
    if (safe == actions_.end()) return false;
    if (safe == actions_.begin()) return true;
    for (MoveAnalysis& move : analysis_->moves) {
      if (std::find(actions_.begin(), safe, move.action) == safe) continue;
      move.value = {-1, 0};
      move.proven = true;
    }
    actions_.erase(actions_.begin(), safe);
    prefer(actions_[0], *analysis_);
    const auto& moves = analysis_->moves;
    if (!moves.empty() && moves[0].action == actions_[0]) analysis_->value = moves[0].value;
    return true;
  }

 private:
  const Game* game_;
  State state_;
  Analysis* analysis_;
  std::vector<Action> actions_;
};

}  // namespace

void prefer(Action action, Analysis& analysis) {
  if (action == analysis.best()) return;
  analysis.line = {action};
  const auto found = std::ranges::find(analysis.moves, action, &MoveAnalysis::action);
  if (found != analysis.moves.end()) std::rotate(analysis.moves.begin(), found, found + 1);
}

void prove(Result result, std::vector<Action> line, Analysis& analysis) {
  prefer(line[0], analysis);
  analysis.heuristic.reset();
  analysis.proof = {result, static_cast<int>(line.size())};
  analysis.line = std::move(line);
}

bool line_falls_short(const Game& game, State state, const Analysis& analysis) {
  if (!analysis.proof) return false;
  for (const Action action : analysis.line) state = game.after(state, action);
  return std::ssize(analysis.line) != analysis.proof->actions ||
         game.status(state).result != analysis.proof->result;
}

// A search ends at the first win that it proves, and a short one may not even see a win at once.
void take_quickest_win(const Game& game, const State& state, Analysis& analysis) {
  const Result win = win_for(game.status(state).player);
  const bool won = analysis.proof && analysis.proof->result == win;
  const std::vector<Action> quicker = quick_win(game, state, won ? analysis.proof->actions - 1 : 1);
  if (quicker.empty()) return;
  analysis.value = {1, 0};
  prove(win, quicker, analysis);
}

// To a search all losses are alike, and the length of one that it proves is only a bound.
void hold_out(const Game& game, const State& state, const Budget& budget, const Stopwatch& clock,
              Analysis& analysis) {
  if (!budget.among.empty()) return;  // a defence may lie outside them
  const Player opponent = other(game.status(state).player);
  if (analysis.proof ? analysis.proof->result != win_for(opponent) : budget.nodes < kCarefulNodes) {
    return;
  }
  const int64_t allowed =
      kLeastPositions +
      (kPositionsPerNode * std::min(budget.nodes, kMostPositions / kPositionsPerNode));
  const auto spent = [&](int64_t positions) {
    return positions > kLeastPositions && (positions > allowed || budget.expired(clock.seconds()));
  };
  ForcedWins wins(game, opponent, spent);
  const bool hopeless =
      analysis.proof || (analysis.value && analysis.value->score < kHopelessScore);
  const auto loses_in_a_turn = [&](const State& next) { return wins.by_next_turn(next); };
  if (!hopeless && !loses_in_a_turn(game.after(state, analysis.best()))) return;

  Defence defence(game, state, analysis);
  // A turn may be long, so a loss within it need not be the soonest. One on the next action is.
  ForcedWins at_once(game, opponent,
                     [](int64_t positions) { return positions > kMostTurnPositions; });
  defence.avoid([&](const State& next) { return at_once.within(next, 0); });
  defence.avoid([&](const State& next) { return at_once.within(next, 1); });
  const bool outlasts_the_turn = defence.avoid(loses_in_a_turn);
  for (int actions = 0; actions < kLongestDefence && !wins.gave_up(); ++actions) {
    const auto loses = [&](const State& next) {
      return wins.within(next, actions) || (outlasts_the_turn && loses_in_a_turn(next));
    };
    if (defence.avoid(loses)) continue;
    if (analysis.value) analysis.value = {-1, 0};
    std::vector<Action> line = wins.line(game.after(state, analysis.best()), actions);
    line.insert(line.begin(), analysis.best());
    prove(win_for(opponent), std::move(line), analysis);
    return;
  }
}

}  // namespace stonezero
