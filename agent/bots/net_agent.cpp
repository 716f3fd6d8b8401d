#include "agent/bots/net_agent.h"

#include <algorithm>
#include <cmath>

#include "agent/bots/endgame.h"
#include "core/stopwatch.h"

namespace stonezero {
namespace {

constexpr size_t kMaxCacheMegabytes = 16;

size_t cache_megabytes(size_t all) { return std::min(kMaxCacheMegabytes, all / 8); }

// The edges of a usual node. A loose bound, such as every pair of squares, says nothing of that, so
// under any but a small one it is the mean along a random game.
size_t usual_edges(const Game& game) {
  constexpr int kSmallBound = 128;
  constexpr size_t kSampledActions = 100;
  const int bound = game.info().max_legal;
  if (bound <= kSmallBound) return std::max(std::min(bound, 8), bound / 4);
  Random random;
  size_t positions = 0;
  size_t edges = 0;
  for (State state = game.initial_state(); positions < kSampledActions; ++positions) {
    const std::vector<Action> legal = game.legal_actions(state);
    if (legal.empty()) break;
    edges += legal.size();
    state = game.after(state, legal[random.below(static_cast<int>(legal.size()))]);
  }
  return 1 + (edges / std::max<size_t>(positions, 1));
}

SearchConfig tree_within(const Game& game, size_t megabytes) {
  const size_t edges = usual_edges(game);
  const size_t nodes =
      (megabytes << 20) / (Tree::node_bytes(game.info()) + (edges * Tree::kEdgeBytes));
  // A tree is full once the widest position might not fit, so it must hold a few of those.
  const size_t least_edges = size_t{4} * game.info().max_legal;
  return {.simulations = static_cast<int64_t>(nodes) - 1,
          .max_edges = std::max(nodes * edges, least_edges)};
}

// The time that keeping a part of it may take, which would eat into a short move's.
int64_t milliseconds_to_keep(const Tree& tree, const GameInfo& info) {
  constexpr size_t kBytesPerMillisecond = 4 << 20;
  constexpr size_t kNodesPerMillisecond = 4000;
  const size_t bytes = (tree.size() * Tree::node_bytes(info)) + (tree.edges() * Tree::kEdgeBytes);
  return static_cast<int64_t>(
      std::max(tree.size() / kNodesPerMillisecond, bytes / kBytesPerMillisecond));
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
      search(game, tree_within(game, megabytes - cache_megabytes(megabytes)), selector) {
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
  if (milliseconds_to_keep(tree, game_->info()) > budget.milliseconds || !search.resume(state)) {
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
