#include "agent/bots/net_agent.h"

#include "nn/model.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

// Each node's state and figures, parents first, checking the links on the way.
void describe(Tree& tree, const Game& game, NodeId id, std::vector<std::string>& lines) {
  const Node& node = tree.node(id);
  lines.push_back(formatted("{} {} {} {} {}", game.text(tree.state(id)), node.visits,
                            node.value.score, node.proven, join(tree.actions(node), ",")));
  if (node.has_priors) lines.push_back(join(std::span(tree.priors(id), node.edges), ","));
  for (int edge = 0; edge < node.children; ++edge) {
    const NodeId child = tree.child(node, edge);
    ASSERT_EQ(tree.node(child).parent, id);
    ASSERT_EQ(tree.state(child), game.after(tree.state(id), tree.action(node, edge)));
    describe(tree, game, child, lines);
  }
}

TEST_P(EveryGame, AKeptSubtreeIsWhatItWasAndGoesOnGrowing) {
  HashEvaluator evaluator;
  PuctSelector selector;
  Search search(*game, {.simulations = 600}, selector);
  Tree& tree = search.tree(0);
  for (const State start : random_states(*game, 10)) {
    Random random;
    search.start(only(start), {&random, 1});
    for (int move = 0; move < 4; ++move) {
      while (search.step(evaluator)) {
      }
      const NodeId best = tree.child(tree.node(kRoot), ranked_edges(tree, kRoot)[0]);
      if (tree.node(best).proven) break;
      std::vector<std::string> before;
      std::vector<std::string> after;
      describe(tree, *game, best, before);
      ASSERT_TRUE(search.resume(State(tree.state(best))));
      describe(tree, *game, kRoot, after);
      ASSERT_EQ(after, before);
      ASSERT_LE(tree.size(), tree.node(kRoot).visits);
    }
    EXPECT_EQ(search.resume(start), tree.state(kRoot) == start);
  }
}

class NetAgentTest : public testing::Test {
 protected:
  Model model = load_model(source_path("models/stones.safetensors"));
  NetAgent agent{model.game, *model.net};
  State start = model.game->initial_state();
};

TEST_F(NetAgentTest, ItBuildsOnItsLastSearchUntilANewGame) {
  const Analysis first = agent.think(start, {.nodes = 2000});
  const State later = model.game->after(model.game->after(start, first.line[0]), first.line[1]);
  const Analysis second = agent.think(later, {.nodes = 100});
  EXPECT_EQ(std::pair(first.nodes, first.reused), std::pair(int64_t{2000}, int64_t{0}));
  EXPECT_EQ(second.nodes, 100);
  EXPECT_GT(second.reused, 10);
  agent.new_game(1);
  EXPECT_EQ(agent.think(later, {.nodes = 100}).reused, 0);
}

TEST_F(NetAgentTest, TwoSearchesOfOnePositionEqualOneAsLongAsBoth) {
  agent.think(start, {.nodes = 300});
  const Analysis twice = agent.think(start, {.nodes = 200});
  agent.new_game(1);
  const Analysis once = agent.think(start, {.nodes = 500});
  EXPECT_EQ(twice.line, once.line);
  EXPECT_EQ(twice.moves[0].visits, once.moves[0].visits);
}

TEST_F(NetAgentTest, AnEndlessSearchEndsWhenItsMemoryIsFull) {
  agent.limit_memory(8);
  const Analysis full = agent.think(start, {});
  EXPECT_GT(full.fullness, 0.99);
  EXPECT_LT(full.nodes * Tree::node_bytes(model.game->info()), 8U << 20);
  EXPECT_GT(agent.think(model.game->after(start, full.best()), {}).nodes, 0);
}

TEST(NetAgent, ItsTreeFillsItsMemoryInAWideGameWithLargeStates) {
  const auto game = example_game("unruly");
  const State start = game->initial_state();
  NetAgent agent(game, Net::random(NetShape::parse("mlp:8", game->info()), 1), 8);
  const Analysis full = agent.think(start, {});
  const size_t node_bytes =
      game->info().state_bytes + (game->legal_actions(start).size() * Tree::kEdgeBytes);
  const double megabytes = static_cast<double>(full.nodes * node_bytes) / (1 << 20);
  EXPECT_GT(megabytes, 6);  // the cache has one of the eight
  EXPECT_LT(megabytes, 7.5);
}

}  // namespace
}  // namespace stonezero
