#include "search/graph/graph_search.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace stonezero {
namespace {

constexpr uint32_t kMostVisits = 1U << 31;
constexpr int64_t kTurn = 16;  // simulations that a thread claims at once

// Until a graph is this full, what the root has left behind stays, since pruning takes time.
constexpr double kPrunedFrom = 0.125;

double milliseconds_to_prune(const Graph& graph, const GameInfo& info) {
  constexpr double kBytesPerMillisecond = 4 << 20;
  constexpr double kNodesPerMillisecond = 4000;
  const auto bytes = static_cast<double>(Graph::node_bytes(info, graph.edges() / graph.size()));
  return static_cast<double>(graph.size()) *
         std::max(1 / kNodesPerMillisecond, bytes / kBytesPerMillisecond);
}

// The edges of a usual node. A loose bound, such as every pair of squares, says nothing of that, so
// under any but a small one it is the mean along a random game.
size_t usual_edges(const GameEncoding& game) {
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

}  // namespace

GraphSearch::GraphSearch(const GameEncoding& game, EvaluatorFactory make_evaluator,
                         size_t megabytes, const SearchSettings& settings)
    : game_(&game),
      make_evaluator_(std::move(make_evaluator)),
      graph_(game.info(), megabytes << 20, usual_edges(game)) {
  configure(settings);
}

void GraphSearch::configure(const SearchSettings& settings) {
  if (pool_ && settings == settings_) return;
  auto pool = std::make_unique<ThreadPool>(settings.threads, ThreadPool::Waiting::kAlert);
  std::vector<std::unique_ptr<Walker>> walkers(settings.threads);
  for (auto& each : walkers) {
    each = std::make_unique<Walker>(*game_, graph_, make_evaluator_(), settings);
  }
  pool_ = std::move(pool);
  walkers_ = std::move(walkers);
  settings_.threads = settings.threads;
  if (std::exchange(settings_, settings) != settings) clear();
}

void GraphSearch::set_root(StateRef root, int64_t milliseconds, std::span<const Action> among) {
  const bool crowded = graph_.fullness() > kPrunedFrom;
  const bool too_slow =
      crowded && milliseconds_to_prune(graph_, game_->info()) > static_cast<double>(milliseconds);
  const Graph::Id before = graph_.root();
  const bool was_narrowed = std::exchange(narrowed_, !among.empty());
  if (too_slow || narrowed_ || was_narrowed || !graph_.move_root_to(root)) {
    walkers_[0]->start(root, among);
    return;
  }
  if (crowded && graph_.root() != before) graph_.prune();
  graph_.open(graph_.node(graph_.root()), static_cast<float>(settings_.policy_temperature));
}

int64_t GraphSearch::widen(int actions) {
  const Graph::Node& root = graph_.node(graph_.root());
  int64_t done = 0;
  for (; root.children.get() < std::min<int>(actions, root.edges) &&
         root.proven.get() == Result::kNone && graph_.has_room(1);
       ++done) {
    walkers_[0]->simulate(/*alone=*/true, /*widen=*/true);
  }
  return done;
}

int64_t GraphSearch::run(int64_t simulations, const std::function<bool(int64_t)>& enough) {
  const Graph::Node& root = graph_.node(graph_.root());
  const uint32_t before = root.visits.get();
  // A graph too small for a node from each thread is searched by one.
  const int threads = graph_.has_room(4 * pool_->threads()) ? pool_->threads() : 1;
  const auto can_go_on = [&] {
    return root.proven.get() == Result::kNone && root.visits.get() < kMostVisits &&
           graph_.has_room(threads);
  };
  std::atomic<int64_t> claimed = 0;
  std::atomic<bool> ended = false;
  const auto work = [&](int thread) {
    int64_t own = 0;
    for (int64_t first = claimed.fetch_add(kTurn); first < simulations;
         first = claimed.fetch_add(kTurn)) {
      for (int64_t left = std::min(kTurn, simulations - first); left > 0; --left) {
        if (ended || !can_go_on() || (thread == 0 && enough(own++))) return false;
        walkers_[thread]->simulate(threads == 1);
      }
    }
    return true;
  };
  pool_->run(threads, [&](int thread) {
    try {
      if (!work(thread)) ended = true;
    } catch (...) {
      ended = true;
      throw;
    }
  });
  return root.visits.get() - before;
}

}  // namespace stonezero
