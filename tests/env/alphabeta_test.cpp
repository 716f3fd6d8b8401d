#include <algorithm>

#include "tests/support/support.h"

namespace stonezero {
namespace {

void expect_perfect(const Game& game, const States& states) {
  const auto baseline = game.make_baseline();
  for (const State state : states) {
    const Baseline::PrincipalVariation verdict = baseline->search(state, {.depth = 40});
    const int truth = brute_force(game, state);
    const int claimed =
        std::abs(verdict.score) >= Baseline::kDecided ? std::clamp(verdict.score, -1, 1) : 0;
    ASSERT_EQ(claimed, truth) << game.text(state);
    ASSERT_EQ(brute_force(game, state, verdict.line[0]), truth) << game.text(state);
  }
}

TEST(AlphaBeta, SolvesStonesEndings) {
  const auto game = make_game("stones");
  expect_perfect(*game, small_endings(*game, 100));
}

TEST(AlphaBeta, SolvesFalDachaiWithTwoTurnsLeft) {
  const auto game = make_game("fal-dachai", {{"turn_limit", "2"}});
  expect_perfect(*game, random_states(*game, 300));
}

TEST(AlphaBeta, QuiescenceSeesTheReplyToAPoisonedTake) {
  // d3xd4 wins a stone, but lands on d5; c5 takes it and goes on to take f5.
  const auto game = make_game("fal-dachai");
  const State state = game->parse("7/7/1WW2R1/3W3/3R3/1R3R1/7 r 0,4,0 0,5,0 - 0");
  const Baseline::PrincipalVariation verdict = game->make_baseline()->search(state, {.depth = 1});
  EXPECT_NE(game->move_text(state, verdict.line[0]), "d3xd4");
}

TEST(AlphaBeta, ADepthThatIsCutShortDecidesNothingFalsely) {
  for (const char* name : {"stones", "connect-four"}) {
    const auto game = make_game(name);
    const auto baseline = game->make_baseline();
    int decided = 0;
    for (const State state : small_endings(*game, 200)) {
      const int truth = brute_force(*game, state);
      for (int64_t nodes = 1; nodes < 100; ++nodes) {
        baseline->reset(nodes);
        const int score = baseline->search(state, {.nodes = nodes}).score;
        if (std::abs(score) < Baseline::kDecided) continue;
        ++decided;
        ASSERT_EQ(std::clamp(score, -1, 1), truth) << nodes << " nodes: " << game->text(state);
      }
    }
    EXPECT_GT(decided, 1000) << name;
  }
}

TEST_P(EveryGame, AlphaBetaKeepsToItsBudgetAndGivesALegalLine) {
  const auto baseline = game->make_baseline();
  int64_t nodes = 0;
  for (State state : random_states(*game, 200)) {
    const Baseline::PrincipalVariation verdict = baseline->search(state, {.nodes = nodes});
    EXPECT_LE(verdict.nodes, nodes + 50);
    ASSERT_FALSE(verdict.line.empty());
    for (const Action action : verdict.line) {
      ASSERT_EQ(std::ranges::count(game->legal_actions(state), action), 1);
      state = game->after(state, action);
    }
    nodes += 25;
  }
}

}  // namespace
}  // namespace stonezero
