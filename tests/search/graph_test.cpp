#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "nn/cpu/cpu_evaluator.h"
#include "search/graph/choice.h"
#include "search/graph/graph_search.h"
#include "tests/search/red_is_winning.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

using Node = Graph::Node;

class Searcher {
 public:
  Searcher(const Game& game, const EvaluatorFactory& evaluators, int threads = 1,
           size_t megabytes = 16)
      : search(game, evaluators, megabytes, {.threads = threads}) {}

  const Graph& run(const State& state, int64_t simulations) {
    search.clear();
    search.set_root(state);
    done = search.run(simulations, [](int64_t /*own*/) { return false; });
    return search.graph();
  }
  const Node& root() const { return search.graph().node(search.graph().root()); }
  Action choice() const { return principal_line(search.graph())[0]; }

  GraphSearch search;
  int64_t done = 0;
};

std::span<const Graph::Link> links_of(const Graph& graph, const Node& node) {
  return {graph.links(node), node.children.get()};
}

// Every edge leads where its action does, and no visit is in flight. Returns the number of edges
// that lead to a node which another edge has too.
int expect_sound(const Game& game, const Graph& graph) {
  std::set<Graph::Id> reached;
  int shared = 0;
  for (Graph::Id id = 0; id < graph.size(); ++id) {
    const Node& node = graph.node(id);
    uint32_t visits = 1;
    const Action* action = graph.actions(node);
    for (const Graph::Link& link : links_of(graph, node)) {
      EXPECT_EQ(graph.state(link.child), game.after(graph.state(id), *action++));
      EXPECT_EQ(graph.ply(link.child) > graph.ply(id), game.info().repeats);
      visits += link.visits.get();
      shared += reached.insert(link.child).second ? 0 : 1;
    }
    EXPECT_EQ(node.visits.get(), visits);
    EXPECT_FALSE(node.growing.get());
  }
  return shared;
}

// The parameter is the number of threads.
class Graphs : public testing::TestWithParam<int> {
 protected:
  EvaluatorFactory uniform = copies_of(UniformEvaluator());
  EvaluatorFactory arbitrary = copies_of(HashEvaluator());
};
INSTANTIATE_TEST_SUITE_P(Threads, Graphs, testing::Values(1, 2, 8),
                         testing::PrintToStringParamName());

TEST_P(Graphs, ExactlyTheSimulationsAskedForAreBackedUp) {
  const auto game = make_game("connect-four");
  Searcher searcher(*game, arbitrary, GetParam());
  for (const int simulations : {1, 2, 15, 17, 3000}) {
    const int shared = expect_sound(*game, searcher.run(game->initial_state(), simulations));
    EXPECT_EQ(searcher.done, simulations);
    EXPECT_EQ(searcher.root().visits.get(), simulations + 1U);
    EXPECT_TRUE(simulations < 100 || shared > 50) << shared;
  }
}

TEST_P(Graphs, AStoppedSearchOfANarrowRootLeavesNoVisitInFlight) {
  const auto game = make_game("fal-dachai");
  const State start = game->parse("7/1WW4/4W2/3W1W1/3R3/1RR4/7 r 0,5,0 0,3,0 - 0");
  const State chain = game->after(start, game->parse_move(start, "d3xd4"));
  ASSERT_EQ(game->legal_actions(chain).size(), 3U);
  Searcher searcher(*game, arbitrary, GetParam());
  for (int64_t stop_at = 0; stop_at < 40; ++stop_at) {
    searcher.search.clear();
    searcher.search.set_root(chain);
    searcher.search.run(1'000'000, [&](int64_t own) { return own == stop_at; });
    expect_sound(*game, searcher.search.graph());
  }
}

TEST_P(Graphs, AWinThatNeedsAMultiTakeIsFoundEveryTimeForBothColours) {
  const auto game = make_game("fal-dachai");
  const State red = game->parse("7/7/4W2/3W1W1/3R3/7/7 r 0,7,0 0,5,0 - 198");
  Searcher searcher(*game, uniform, GetParam());
  for (int repeat = 0; repeat < 20; ++repeat) {
    State state = repeat % 2 == 0 ? red : swap_colours(*game, red);
    const Result win = win_for(game->status(state).player);
    for (const std::string take : {"d3xd4", "d5xe5", "f5xf4"}) {
      searcher.run(state, 500);
      ASSERT_EQ(searcher.root().proven.get(), win);
      ASSERT_EQ(game->move_text(state, searcher.choice()), take);
      state = game->after(state, searcher.choice());
    }
  }
}

bool reaches_an_ending(const Graph& graph, const Node& node) {
  return node.proven.get() != Result::kNone ||
         std::ranges::any_of(links_of(graph, node), [&](const Graph::Link& link) {
           return reaches_an_ending(graph, graph.node(link.child));
         });
}

TEST_P(Graphs, ANetsValueKeepsItsSignThroughAChain) {
  const auto game = make_game("fal-dachai");
  const State red = game->parse("7/1WW4/4W2/3W1W1/3R3/1RR4/7 r 0,5,0 0,3,0 - 0");
  Searcher searcher(*game, copies_of(RedIsWinning(*game)), GetParam());
  for (const State& state : {red, swap_colours(*game, red)}) {
    const Graph& graph = searcher.run(state, 200);
    int chain_steps = 0;
    for (Graph::Id id = 0; id < graph.size(); ++id) {
      const Node& node = graph.node(id);
      // Threads may go deep enough to finish a game, whose result is not the net's value.
      if (reaches_an_ending(graph, node)) continue;
      ASSERT_NEAR(node.value().score, 0.75, 1e-4);
      for (const Graph::Link& link : links_of(graph, node)) {
        chain_steps += graph.node(link.child).player == node.player ? 1 : 0;
      }
    }
    EXPECT_GT(chain_steps, 0);
  }
}

TEST_P(Graphs, EveryProofAgreesWithBruteForceNearTheTurnLimitToo) {
  const auto stones = make_game("stones");
  const auto fal_dachai = make_game("fal-dachai", {{"turn_limit", "2"}});
  std::map<int, int> proven_roots;
  for (const auto& game : {stones, fal_dachai}) {
    Searcher searcher(*game, arbitrary, GetParam());
    for (const State state : game == stones ? small_endings(*game, 60) : random_states(*game, 80)) {
      const Graph& graph = searcher.run(state, 1000);
      for (Graph::Id id = 0; id < graph.size(); ++id) {
        const Node& node = graph.node(id);
        if (node.proven.get() == Result::kNone) continue;
        ASSERT_EQ(reward(node.proven.get(), node.player), brute_force(*game, graph.state(id)));
      }
      if (searcher.root().proven.get() == Result::kNone) continue;
      const int truth = brute_force(*game, state);
      ++proven_roots[truth];
      ASSERT_EQ(brute_force(*game, state, searcher.choice()), truth) << game->text(state);
    }
  }
  for (const int result : {-1, 0, 1}) EXPECT_GE(proven_roots[result], 3) << result;
}

TEST_P(Graphs, AProvenLossIsNotPlayedWhileAnotherMoveRemains) {
  const auto game = make_game("connect-four");
  const State state = game->parse("7/7/7/7/OO5/XXX4 o");
  Searcher searcher(*game, uniform, GetParam());
  searcher.run(state, 200);
  EXPECT_EQ(game->move_text(state, searcher.choice()), "4");
}

// The net wants nothing but two knights' moves to and fro, so one board comes up again and again.
TEST_P(Graphs, EqualBoardsAtOtherTurnsStayApart) {
  const auto game = make_game("fal-dachai", {{"turn_limit", "40"}});
  Net net(NetShape::parse("mlp:8", game->info()));
  State state = game->initial_state();
  for (const char* move : {"b2a4", "f6g4", "a4b2", "g4f6"}) {
    const Action action = game->parse_move(state, move);
    net.tensor(kPolicyHead, "bias")[action] = 30;
    state = game->after(state, action);
  }
  Searcher searcher(*game, cpu_evaluators_of(net, Precision::kFloat), GetParam());
  const Graph& graph = searcher.run(game->initial_state(), 2000);
  expect_sound(*game, graph);
  uint32_t deepest = 0;
  for (Graph::Id id = 0; id < graph.size(); ++id) deepest = std::max(deepest, graph.ply(id));
  EXPECT_EQ(deepest, 40U);
  EXPECT_EQ(searcher.done, 2000);
}

TEST_P(Graphs, AGameWhosePositionsRepeatMakesNoCycle) {
  const auto game = example_game("shuttle");
  Searcher searcher(*game, arbitrary, GetParam());
  const Graph& graph = searcher.run(game->initial_state(), 2000);
  expect_sound(*game, graph);
  int starts = 0;
  for (Graph::Id id = 0; id < graph.size(); ++id) {
    starts += graph.state(id) == game->initial_state() ? 1 : 0;
  }
  EXPECT_GT(starts, 1);
}

TEST_P(Graphs, AFullGraphEndsTheSearch) {
  const auto game = make_game("stones");
  GraphSearch search(*game, uniform, 1, {.threads = GetParam()});
  search.set_root(game->initial_state());
  EXPECT_LT(search.run(1'000'000, [](int64_t /*own*/) { return false; }), 10'000);
  EXPECT_GT(search.graph().fullness(), 0.95);
  expect_sound(*game, search.graph());
}

TEST_P(Graphs, AnEvaluatorsFailureReachesTheCaller) {
  struct Failing final : Evaluator {
    void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                  Evaluations& out) override {
      if (++calls > 50) throw RunError("the net's outputs overflow");
      UniformEvaluator().evaluate(batch, rows, out);
    }
    int calls = 0;
  };
  const auto game = make_game("stones");
  Searcher searcher(*game, copies_of(Failing()), GetParam());
  EXPECT_THROW(searcher.run(game->initial_state(), 100'000), RunError);
}

TEST(Graph, ItFillsItsMemoryInAWideGameWithLargeStates) {
  const auto game = example_game("unruly");
  GraphSearch search(*game, copies_of(HashEvaluator()), 8);
  search.set_root(game->initial_state());
  search.run(10'000'000, [](int64_t /*own*/) { return false; });
  const Graph& graph = search.graph();
  const size_t bytes = graph.size() * Graph::node_bytes(game->info(), graph.edges() / graph.size());
  EXPECT_NEAR(static_cast<double>(bytes) / (1 << 20), 7.2, 0.8);
}

TEST(Graph, ARootsValueIsTheMeanOfItsChildrensByItsOwnEdges) {
  const auto game = make_game("connect-four");
  Searcher searcher(*game, copies_of(HashEvaluator()));
  const Graph& graph = searcher.run(game->initial_state(), 3000);
  const Node& root = searcher.root();
  double sum = root.net_score;
  for (const Graph::Link& link : links_of(graph, root)) {
    sum += link.visits.get() * double{graph.node(link.child).value().score};
  }
  EXPECT_NEAR(root.value().score, sum / root.visits.get(), 1e-4);
}

TEST(Graph, HugeLogitsOnIllegalMovesLeaveThePriorsFiniteAndLegal) {
  const auto game = make_game("fal-dachai");
  for (const State state : random_states(*game, 10)) {
    const std::vector<Action> legal = game->legal_actions(state);
    Net net(NetShape::parse("mlp:8", game->info()));
    Buffer<float>& policy_bias = net.tensor(kPolicyHead, "bias");
    std::ranges::fill(policy_bias, 1e4F);
    for (const Action action : legal) policy_bias[action] = -1e4F + static_cast<float>(action % 4);
    const auto odds = [](Action action) {
      return std::exp((action % 4) / SearchSettings().policy_temperature);
    };
    const double total = std::transform_reduce(legal.begin(), legal.end(), 0.0, std::plus(), odds);

    Searcher searcher(*game, cpu_evaluators_of(net, Precision::kFloat));
    const Graph& graph = searcher.run(state, 16);
    const Node& root = searcher.root();
    ASSERT_TRUE(std::ranges::is_permutation(std::span(graph.actions(root), root.edges), legal));
    for (int edge = 0; edge < root.edges; ++edge) {
      ASSERT_NEAR(graph.priors(root)[edge], odds(graph.actions(root)[edge]) / total, 2e-4);
    }
  }
}

// Each node's state and figures, in the order of a walk from this one.
void describe(const Graph& graph, const Game& game, Graph::Id id, std::set<Graph::Id>& seen,
              std::vector<std::string>& lines) {
  if (!seen.insert(id).second) return;
  const Node& node = graph.node(id);
  lines.push_back(formatted("{} {} {} {}", game.text(graph.state(id)), node.visits.get(),
                            node.value().score,
                            join(std::span(graph.actions(node), node.edges), ",")));
  if (node.holds.get() == Graph::Edges::kPriors)
    lines.push_back(join(std::span(graph.priors(node), node.edges), ","));
  for (const Graph::Link& link : links_of(graph, node)) {
    lines.push_back(std::to_string(link.visits.get()));
    describe(graph, game, link.child, seen, lines);
  }
}

TEST_P(EveryGame, AKeptPartOfTheGraphIsWhatItWasAndGoesOnGrowing) {
  Searcher searcher(*game, copies_of(HashEvaluator()), 1, 1);
  const Graph& graph = searcher.search.graph();
  const auto from = [&](Graph::Id id) {
    std::set<Graph::Id> seen;
    std::vector<std::string> lines;
    describe(graph, *game, id, seen, lines);
    return std::pair(lines, seen.size());
  };
  std::map<bool, int> moves;  // by whether the graph was pruned
  for (const State start : random_states(*game, 6)) {
    searcher.run(start, 100);
    for (int move = 0; move < 5; ++move) {
      const Node& root = searcher.root();
      const Graph::Id best = graph.links(root)[ranked_edges(graph, root)[0]].child;
      if (graph.node(best).proven.get() != Result::kNone) break;
      const auto before = from(best);
      const size_t size = graph.size();
      searcher.search.set_root(State(graph.state(best)));
      ASSERT_EQ(from(graph.root()), before);
      const bool pruned = graph.size() < size;
      ASSERT_EQ(graph.size(), pruned ? before.second : size);
      ++moves[pruned];
      searcher.search.run(1000, [](int64_t /*own*/) { return false; });
      expect_sound(*game, graph);
    }
  }
  EXPECT_GT(moves[true], 2);
  EXPECT_GT(moves[false], 2);
}

TEST(Graph, OneThatWouldTakeTooLongToPruneIsBegunAgain) {
  const auto game = make_game("stones");
  Searcher searcher(*game, copies_of(HashEvaluator()));
  for (const int64_t milliseconds : {1, 1000}) {
    const Graph& graph = searcher.run(game->initial_state(), 30'000);
    searcher.search.set_root(game->after(game->initial_state(), searcher.choice()), milliseconds);
    EXPECT_EQ(graph.size() == 1, milliseconds == 1);
  }
}

// A change meant only for speed must leave this as it is.
TEST(Graph, Signature) {
  uint64_t signature = 0;
  for (const char* name : {"stones", "fal-dachai", "connect-four"}) {
    const auto game = make_game(name);
    Searcher searcher(*game, copies_of(HashEvaluator()));
    for (const State state : random_states(*game, 60)) {
      const Graph& graph = searcher.run(state, 100);
      for (Graph::Id id = 0; id < graph.size(); ++id) {
        signature = mix64(signature + graph.node(id).visits.get());
      }
      signature += searcher.choice();
    }
  }
  EXPECT_EQ(signature % 1'000'000'000, 851'496'359U);
}

}  // namespace
}  // namespace stonezero
