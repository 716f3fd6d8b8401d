#include "agent/bots/net_agent.h"

#include <algorithm>
#include <cmath>

#include "agent/bots/endgame.h"
#include "core/stopwatch.h"

namespace stonezero {
namespace {

constexpr size_t kMaxCacheMegabytes = 16;
constexpr int64_t kNodesKeptPerMillisecond = 4000;  // moving more would eat into a move's time

size_t cache_megabytes(size_t all) { return std::min(kMaxCacheMegabytes, all / 8); }

SearchConfig tree_within(const GameInfo& info, size_t megabytes) {
  const size_t edges =
      std::max(std::min(info.max_legal, 8), info.max_legal / 4);  // of a usual node
  const size_t nodes = (megabytes << 20) / (Tree::node_bytes(info) + (edges * Tree::kEdgeBytes));
  return {.simulations = static_cast<int64_t>(nodes) - 1, .max_edges = nodes * edges};
}

Analysis read_tree(Tree& tree, int64_t reused) {
  const Node& root = tree.node(kRoot);
  Analysis analysis;
  analysis.line = principal_line(tree);
  analysis.depth = static_cast<int>(analysis.line.size());
  analysis.nodes = root.visits - 1 - reused;
  analysis.reused = reused;
  analysis.fullness = tree.fullness();
  for (const int edge : ranked_edges(tree, kRoot)) {
    const Node& child = tree.child_node(root, edge);
    analysis.moves.push_back({tree.action(root, edge), child.visits, tree.priors(kRoot)[edge],
                              child.value.for_mover(root.player), child.proven});
  }
  // The root's own mean includes the bad moves that were explored.
  const bool searched = !analysis.moves.empty() && analysis.moves[0].action == analysis.best();
  analysis.value = searched ? analysis.moves[0].value : root.value.for_mover(root.player);
  if (root.proven) {
    analysis.proof = {Result::kDraw, root.distance};
    for (const Player player : {Player::kFirst, Player::kSecond}) {
      if (root.wins_for(player)) analysis.proof->result = win_for(player);
    }
  }
  return analysis;
}

// A root action, drawn by its visits. Its prior counts for a few more, so that the mistakes of a
// short search are moves that look good to the net. Proven losses are left out.
Action draw_action(Tree& tree, float temperature, Random& random, Action best) {
  constexpr float kPriorVisits = 8;
  const Node& root = tree.node(kRoot);
  const float* priors = tree.priors(kRoot);
  float top = -INFINITY;
  for (int edge = 0; edge < root.edges; ++edge) {
    float weight = kPriorVisits * priors[edge];
    if (edge < root.children) {
      const Node& child = tree.child_node(root, edge);
      if (child.loses_for(root.player)) continue;
      weight += static_cast<float>(child.visits);
    }
    const float score = (std::log(weight) / temperature) - std::log(-std::log(random.uniform()));
    if (score > top) best = tree.action(root, edge);
    top = std::max(top, score);
  }
  return best;
}

}  // namespace

NetAgent::Memory::Memory(const Game& game, Evaluator& evaluator, Selector& selector,
                         size_t megabytes)
    : cache(game.info(), cache_megabytes(megabytes)),
      cached(evaluator, cache),
      search(game, tree_within(game.info(), megabytes - cache_megabytes(megabytes)), selector) {
  cache.commit_memory();
}

NetAgent::NetAgent(std::shared_ptr<const Game> game, const Net& net, int64_t megabytes)
    : game_(std::move(game)),
      evaluator_(make_cpu_evaluator(net, Precision::kFast)),
      selector_(game_->info().value_scale),
      memory_(std::make_unique<Memory>(*game_, *evaluator_, selector_, megabytes)) {}

void NetAgent::new_game(uint64_t seed) {
  memory_->search.tree(0).clear();
  random_ = Random(seed);
}

void NetAgent::limit_memory(int64_t megabytes) {
  memory_ = std::make_unique<Memory>(*game_, *evaluator_, selector_, megabytes);
}

Analysis NetAgent::think(const State& state, const Budget& budget) {
  const auto watch = watch_for(budget);
  const Stopwatch clock;
  Search& search = memory_->search;
  Tree& tree = search.tree(0);
  const auto needed = static_cast<int64_t>(tree.size()) / kNodesKeptPerMillisecond;
  if (needed > budget.milliseconds || !search.resume(state)) {
    Random unused;  // PUCT adds no noise
    search.start(only(state), {&unused, 1});
    search.step(memory_->cached);
  }
  const int64_t reused = search.simulations(0);
  ReportSchedule schedule;
  for (int64_t done = 0; done < budget.nodes; ++done) {
    const double seconds = clock.seconds();
    if (budget.expired(seconds)) break;
    if (report_ && schedule.due(seconds)) report_(read_tree(tree, reused));
    if (looks_at_depth(budget, done) && std::ssize(principal_line(tree)) >= budget.depth) break;
    if (!search.step(memory_->cached)) break;
  }
  Analysis analysis = read_tree(tree, reused);
  if (budget.temperature > 0 && !analysis.proof) {
    // A search that explores less gives sharper visits, and needs more heat to err as often.
    const float temperature = budget.temperature / std::sqrt(game_->info().value_scale);
    prefer(draw_action(tree, temperature, random_, analysis.best()), analysis);
  }
  take_quickest_win(*game_, state, analysis);
  hold_out(*game_, state, budget, clock, analysis);
  return analysis;
}

}  // namespace stonezero
