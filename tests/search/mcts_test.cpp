#include "search/mcts.h"

#include <cmath>

#include "agent/bot_names.h"
#include "agent/bots/built_in.h"
#include "agent/bots/mcts_agent.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

// UCT as textbooks write it: recursive, with a state in each node, and each node's points those of
// the player who chose it. It draws its random numbers in the same order as the search.
struct Textbook {
  State state;
  Action action = 0;
  double points = 0;
  int64_t visits = 0;
  std::vector<Textbook> children;

  Result visit(const Game& game, Random& random, bool is_root) {
    const Status status = game.status(state);
    Result result = status.result;
    if (visits == 0 && !is_root) {
      State end = state;
      while (!game.status(end).over()) end = game.after(end, game.random_action(end, random));
      result = game.status(end).result;
    } else if (!status.over()) {
      Textbook& child = choose(game, random);
      result = child.visit(game, random, false);
      child.points += (reward(result, status.player) + 1) / 2.0;
    }
    ++visits;
    return result;
  }

  Textbook& choose(const Game& game, Random& random) {
    if (children.empty()) {
      std::vector<Action> actions = game.legal_actions(state);
      random.shuffle<Action>(actions);
      for (const Action each : actions)
        children.push_back({game.after(state, each), each, 0, 0, {}});
    }
    return *std::ranges::max_element(children, {}, [&](const Textbook& child) {
      const auto n = static_cast<double>(child.visits);
      return n == 0 ? INFINITY : (child.points / n) + (1.4 * std::sqrt(std::log(visits) / n));
    });
  }
};

TEST_P(EveryGame, MctsIsPlainUctVisitForVisit) {
  Mcts search(*game, 8 << 20);
  for (const auto& state : random_states(*game, 6)) {
    Random random(7);
    Random same(7);
    Textbook textbook = {state, 0, 0, 0, {}};
    search.start(state, random);
    for (int simulation = 0; simulation < 500; ++simulation) {
      ASSERT_TRUE(search.simulate(random));
      textbook.visit(*game, same, true);
    }
    const auto children = search.children(search.root());
    ASSERT_EQ(children.size(), textbook.children.size());
    for (size_t i = 0; i < children.size(); ++i) {
      ASSERT_EQ(children[i].action, textbook.children[i].action);
      ASSERT_EQ(children[i].visits, textbook.children[i].visits) << game->text(state);
    }
  }
}

TEST_P(EveryGame, MctsSolvesSmallEndingsForEitherPlayer) {
  const auto brief =
      GetParam() == "fal-dachai" ? make_game(GetParam(), {{"turn_limit", "2"}}) : game;
  const auto agent = load_bot(brief, "mcts@nodes=3000").make_agent();
  std::array<int, 2> choices = {};
  for (const auto& state : brief == game ? small_endings(*game, 60) : late_positions(*brief, 10)) {
    const Analysis analysis = agent->think(state, {});
    const int best = brute_force(*brief, state);
    ASSERT_EQ(analysis.nodes, 3000);
    ASSERT_EQ(brute_force(*brief, state, analysis.best()), best) << brief->text(state);
    ++choices[index(brief->status(state).player)];
  }
  EXPECT_GT(std::min(choices[0], choices[1]), 5);
}

TEST(Mcts, AnyBudgetGivesALegalMoveAndEnds) {
  const auto game = make_game("stones");
  const State start = game->initial_state();
  MctsAgent agent(game);
  EXPECT_TRUE(game->is_legal(start, agent.think(start, {.nodes = 0}).best()));
  EXPECT_GE(agent.think(start, {.depth = 2}).depth, 2);
  const State nearly_over = small_endings(*game, 1)[0];
  EXPECT_LT(agent.think(nearly_over, {.depth = 1000}).depth, 1000);

  agent.limit_memory(1);
  const Analysis full = agent.think(start, {});
  EXPECT_GT(full.fullness, 0.99);
  EXPECT_LE(full.fullness, 1);
}

TEST(Mcts, APlayoutThatNeverEndsIsADraw) {
  const auto game = example_game("unruly", {{"endless", "yes"}});
  const Analysis analysis = MctsAgent(game).think(game->initial_state(), {.nodes = 2});
  EXPECT_EQ(analysis.value.value_or(MoverValue()).draw, 1);
}

TEST(Mcts, ItIsTheBaselineWhereThereIsNoHeuristic) {
  EXPECT_EQ(baseline_name(*example_game("tiny")), "mcts");
  EXPECT_EQ(baseline_name(*example_game("assorted")), "alphabeta");
}

}  // namespace
}  // namespace stonezero
