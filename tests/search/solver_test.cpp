#include "search/solver/solver.h"

#include "agent/arena/openings.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

// Fal Dachai has turns of several actions, and with a low turn limit a small tree.
std::pair<std::shared_ptr<const Game>, States> small_cases(const std::string& name) {
  if (name != "fal-dachai") return {make_game(name), small_endings(*make_game(name), 150)};
  const auto brief = make_game(name, {{"turn_limit", "2"}});
  return {brief, late_positions(*brief, 200)};
}

std::vector<std::string> best_moves(const Game& game, const Solution& solution) {
  std::vector<std::string> moves;
  moves.reserve(solution.best.size());
  for (const Action action : solution.best) {
    moves.push_back(game.move_text(game.initial_state(), action));
  }
  std::ranges::sort(moves);
  return moves;
}

TEST_P(EveryGame, TheSolverAgreesWithBruteForceUnderAnyBudget) {
  const auto [small, states] = small_cases(GetParam());
  int solved = 0;
  for (const State state : states) {
    const Player mover = small->status(state).player;
    const int truth = brute_force(*small, state);
    Solver solver(*small);  // it keeps what each broken-off search has found
    for (const int64_t positions : {int64_t{1}, int64_t{10}, int64_t{100}, Budget::kUnlimited}) {
      solver.allow({.nodes = positions});
      const Solution solution = solver.solve_each_action(state);
      if (solution.result == Result::kNone) continue;
      ASSERT_EQ(reward(solution.result, mover), truth) << small->text(state);
      ASSERT_FALSE(solution.best.empty());
      for (const Action action : small->legal_actions(state)) {
        if (std::ranges::count(solution.unproven, action) > 0) continue;
        ASSERT_EQ(std::ranges::count(solution.best, action) == 1,
                  brute_force(*small, state, action) == truth);
      }
      State end = state;
      for (const Action action : solver.line(state, solution.result)) {
        end = small->after(end, action);
      }
      ASSERT_EQ(small->status(end).result, solution.result) << small->text(state);
      solved += positions == Budget::kUnlimited && solution.unproven.empty() ? 1 : 0;
    }
  }
  EXPECT_EQ(solved, std::ssize(states));
}

TEST(Solver, KnowsTicTacToeAndHex) {
  const auto tiny = example_game("tiny");
  const Solution drawn = Solver(*tiny).solve_each_action(tiny->initial_state());
  EXPECT_EQ(drawn.result, Result::kDraw);
  EXPECT_EQ(drawn.best.size(), 9);

  const auto hex = example_game("hex", {{"size", "4"}});
  const Solution won = Solver(*hex).solve_each_action(hex->initial_state());
  EXPECT_EQ(won.result, Result::kFirstWins);
  EXPECT_EQ(best_moves(*hex, won), (std::vector<std::string>{"a4", "b3", "c2", "d1"}));
}

TEST(Solver, FindsAQuickWinInALargeGame) {
  const auto game = make_game("connect-four");
  Solver solver(*game);
  solver.allow({.nodes = 20'000});
  const State state = game->parse("7/7/7/7/2OO3/2XX3 x");
  ASSERT_EQ(solver.solve(state), Result::kFirstWins);
  EXPECT_EQ(solver.line(state, Result::kFirstWins).size(), 3);
}

TEST(Solver, SaysWhyItGivesUp) {
  const auto limit = [](const Game& game, int64_t megabytes, int64_t positions) {
    Solver solver(game, megabytes);
    solver.allow({.nodes = positions});
    EXPECT_EQ(solver.solve(game.initial_state()), Result::kNone);
    return solver.limit_met();
  };
  EXPECT_EQ(limit(*make_game("connect-four"), 64, 5000), Solver::Limit::kBudget);
  EXPECT_EQ(limit(*make_game("connect-four"), 1, Budget::kUnlimited), Solver::Limit::kMemory);
  EXPECT_EQ(limit(*example_game("faulty", {{"fault", "endless"}}), 64, Budget::kUnlimited),
            Solver::Limit::kLength);
}

TEST(Solver, ItsRandomActionsKeepTheResultWithNoBudgetLeft) {
  for (const auto& game : {example_game("tiny"), example_game("hex", {{"size", "3"}})}) {
    Solver solver(*game);
    const Result result = solver.solve(game->initial_state());
    solver.allow({.nodes = 0});
    Random random(1);
    for (int round = 0; round < 200; ++round) {
      State state = game->initial_state();
      while (!game->status(state).over()) {
        state = game->after(state, solver.keeping_action(state, result, random));
      }
      ASSERT_EQ(game->status(state).result, result);
    }
  }
}

TEST(Openings, TheUsualOnesKeepASmallGamesResult) {
  for (const auto& game : {example_game("tiny"), example_game("hex", {{"size", "3"}})}) {
    const auto changed = [&](int moves) {
      const auto result = [&](StateRef state) { return Solver(*game).solve(state); };
      return std::ranges::count_if(pick_openings(*game, {}, moves, 100, 1), [&](StateRef opening) {
        return result(opening) != result(game->initial_state());
      });
    };
    EXPECT_EQ(changed(kSoundOpenings), 0);
    EXPECT_GT(changed(kAnyOpenings), 10);
  }
}

}  // namespace
}  // namespace stonezero
