#include "search/gumbel/forest.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nn/cpu/cpu_evaluator.h"
#include "search/gumbel/gumbel.h"
#include "tests/search/red_is_winning.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

class Searcher {
 public:
  Searcher(const Game& game, int simulations, int considered = 256)
      : gumbel_(considered, simulations), forest_(game, {.simulations = simulations}, gumbel_) {}

  Tree& run(const State& state, Evaluator& evaluator) {
    forest_.start(only(state), {&random_, 1});
    while (forest_.step(evaluator)) {
    }
    return forest_.tree(0);
  }

  Action choice() {
    Tree& tree = forest_.tree(0);
    return tree.action(tree.node(kRoot), gumbel_.choose(0, tree));
  }

 private:
  GumbelSelector gumbel_;
  Forest forest_;
  Random random_{1};
};

class Trees : public testing::Test {
 protected:
  UniformEvaluator uniform;
  HashEvaluator arbitrary;
};

// With a perfect net, a node's value is the mean of true ones. Returns how many nodes that was
// checked for which have a won, unproven child of the same player.
int expect_true_means(const Game& game, const Tree& tree) {
  int chains = 0;
  for (NodeId id = 0; id < tree.size(); ++id) {
    const Node& node = tree.node(id);
    auto total = static_cast<float>(brute_force(game, tree.state(id)));
    bool rewritten = node.proven;  // a proof replaces a mean
    bool chain = false;
    for (int edge = 0; edge < node.children; ++edge) {
      const Node& child = tree.child_node(node, edge);
      total += child.score_for(node.player) * static_cast<float>(child.visits);
      rewritten = rewritten || (child.proven && child.children > 0);
      chain = chain || (child.player == node.player && !child.proven && child.value.score != 0);
    }
    if (rewritten) continue;
    EXPECT_NEAR(node.score_for(node.player), total / static_cast<float>(node.visits), 1e-4);
    chains += chain ? 1 : 0;
  }
  return chains;
}

TEST_F(Trees, AWinThatNeedsAMultiTakeIsFoundForBothColours) {
  const auto game = make_game("fal-dachai");
  const State red = game->parse("7/7/4W2/3W1W1/3R3/7/7 r 0,7,0 0,5,0 - 198");
  Searcher searcher(*game, 500);
  PerfectEvaluator perfect(*game);
  int unproven = 0;
  for (State state : {red, swap_colours(*game, red)}) {
    const Player mover = game->status(state).player;
    for (const std::string take : {"d3xd4", "d5xe5", "f5xf4"}) {
      for (const Action action : game->legal_actions(state)) {
        ASSERT_EQ(brute_force(*game, state, action) == 1, game->move_text(state, action) == take);
      }
      // Until the proof is in, a net's values carry the win up the chain.
      for (int simulations = 1; simulations < 100; ++simulations) {
        Searcher brief(*game, simulations);
        unproven += expect_true_means(*game, brief.run(state, perfect));
      }
      ASSERT_TRUE(searcher.run(state, uniform).node(kRoot).wins_for(mover));
      ASSERT_EQ(game->move_text(state, searcher.choice()), take);
      state = game->after(state, searcher.choice());
    }
    EXPECT_EQ(game->status(state).result, win_for(mover));
  }
  EXPECT_GT(unproven, 0);
}

TEST_F(Trees, ANetsValueKeepsItsSignThroughAChain) {
  const auto game = make_game("fal-dachai");
  const State red = game->parse("7/1WW4/4W2/3W1W1/3R3/1RR4/7 r 0,5,0 0,3,0 - 0");
  Searcher searcher(*game, 200);
  RedIsWinning evaluator(*game);
  for (const State& state : {red, swap_colours(*game, red)}) {
    const Tree& tree = searcher.run(state, evaluator);
    int chain_steps = 0;
    for (NodeId id = 1; id < tree.size(); ++id) {
      chain_steps += tree.node(id).player == tree.node(tree.node(id).parent).player ? 1 : 0;
      ASSERT_NEAR(tree.node(id).value.score, 0.75, 1e-5);
    }
    EXPECT_GT(chain_steps, 0);
  }
}

TEST_F(Trees, EveryProofAgreesWithBruteForce) {
  const auto stones = make_game("stones");
  const auto fal_dachai = make_game("fal-dachai", {{"turn_limit", "2"}});
  std::map<int, int> proven_roots;
  for (const auto& game : {stones, fal_dachai}) {
    Searcher searcher(*game, 1000);
    for (const State state :
         game == stones ? small_endings(*game, 100) : random_states(*game, 150)) {
      const Tree& tree = searcher.run(state, arbitrary);
      for (NodeId id = 0; id < tree.size(); ++id) {
        const Node& node = tree.node(id);
        if (!node.proven) continue;
        ASSERT_EQ(node.score_for(node.player), brute_force(*game, tree.state(id)));
      }
      if (!tree.node(kRoot).proven) continue;
      const int truth = brute_force(*game, state);
      ++proven_roots[truth];
      ASSERT_EQ(brute_force(*game, state, searcher.choice()), truth) << game->text(state);
    }
  }
  for (const int result : {-1, 0, 1}) EXPECT_GE(proven_roots[result], 5) << result;
}

TEST_F(Trees, AProvenLossIsNotPlayedWhileAnotherMoveRemains) {
  // Only column 4 stops X, and Gumbel may consider just two columns.
  const auto game = make_game("connect-four");
  const State state = game->parse("7/7/7/7/OO5/XXX4 o");
  Searcher searcher(*game, 200, 2);
  for (int trial = 0; trial < 20; ++trial) {
    searcher.run(state, uniform);
    ASSERT_EQ(game->move_text(state, searcher.choice()), "4");
  }
}

TEST_F(Trees, AConnectFourLeafWithAWinInOneIsProvenWithoutTheNet) {
  const auto game = make_game("connect-four");
  Searcher searcher(*game, 64);
  std::map<bool, int> seen;
  for (const State state : random_states(*game, 100)) {
    const Tree& tree = searcher.run(state, arbitrary);
    for (NodeId id = 1; id < tree.size(); ++id) {
      const Node& node = tree.node(id);
      if (game->status(tree.state(id)).over()) continue;
      const bool wins = std::ranges::any_of(game->legal_actions(tree.state(id)), [&](Action each) {
        return game->status(game->after(tree.state(id), each)).result == win_for(node.player);
      });
      ++seen[wins];
      ASSERT_EQ(node.edges == 0, wins) << game->text(tree.state(id));
      ASSERT_EQ(node.wins_for(node.player) && node.distance == 1, wins);
    }
  }
  EXPECT_GT(std::min(seen[false], seen[true]), 100);
}

TEST_F(Trees, HugeLogitsOnIllegalMovesLeaveThePriorsFiniteAndLegal) {
  const auto game = make_game("fal-dachai");
  Searcher searcher(*game, 16);
  for (const State state : random_states(*game, 50)) {
    const std::vector<Action> legal = game->legal_actions(state);
    const auto net = std::make_shared<Net>(NetShape::parse("mlp:8", game->info()));
    Buffer<float>& policy_bias = net->tensor(kPolicyHead, "bias");
    std::ranges::fill(policy_bias, 1e4F);
    for (const Action action : legal) policy_bias[action] = -1e4F + static_cast<float>(action % 4);
    // Unequal, or a softmax that had lost them all and fallen back on even odds would pass.
    const auto odds = [](Action action) { return std::exp(action % 4); };
    const double total = std::transform_reduce(legal.begin(), legal.end(), 0.0, std::plus(), odds);

    const auto evaluator = make_cpu_evaluator(*net, Precision::kFloat);
    Tree& tree = searcher.run(state, *evaluator);
    const Node& root = tree.node(kRoot);
    ASSERT_EQ(root.edges, legal.size());
    for (int edge = 0; edge < root.edges; ++edge) {
      ASSERT_NEAR(tree.priors(kRoot)[edge], odds(tree.action(root, edge)) / total, 2e-4);
      ASSERT_EQ(std::ranges::count(legal, tree.action(root, edge)), 1);
    }
    std::vector<float> policy(root.edges);
    improved_policy(tree, policy);
    ASSERT_NEAR(std::accumulate(policy.begin(), policy.end(), 0.0), 1, 1e-5);
  }
}

TEST_F(Trees, ShufflingKnightsCannotTrapTheSearch) {
  // The net wants nothing but two knights' moves to and fro.
  const auto game = make_game("fal-dachai", {{"turn_limit", "40"}});
  const auto net = std::make_shared<Net>(NetShape::parse("mlp:8", game->info()));
  State state = game->initial_state();
  for (const char* move : {"b2a4", "f6g4", "a4b2", "g4f6"}) {
    const Action action = game->parse_move(state, move);
    net->tensor(kPolicyHead, "bias")[action] = 30;
    state = game->after(state, action);
  }
  const auto evaluator = make_cpu_evaluator(*net, Precision::kFloat);
  Searcher searcher(*game, 2000, 1);
  const Tree& tree = searcher.run(game->initial_state(), *evaluator);

  std::vector<int> depths(tree.size());
  for (NodeId id = 1; id < tree.size(); ++id) depths[id] = depths[tree.node(id).parent] + 1;
  EXPECT_EQ(std::ranges::max(depths), 40);
  EXPECT_EQ(tree.node(kRoot).visits, 2001U);
}

// A change meant only for speed must leave these as they are.
TEST_F(Trees, Signature) {
  uint64_t signature = 0;
  for (const char* name : {"stones", "fal-dachai", "connect-four"}) {
    const auto game = make_game(name);
    Searcher searcher(*game, 100, 8);
    for (const State state : random_states(*game, 60)) {
      const Tree& tree = searcher.run(state, arbitrary);
      for (NodeId id = 0; id < tree.size(); ++id)
        signature = mix64(signature + tree.node(id).visits);
      signature += searcher.choice();
    }
  }
  EXPECT_EQ(signature % 1'000'000'000, 184'121'356U);
}

}  // namespace
}  // namespace stonezero
