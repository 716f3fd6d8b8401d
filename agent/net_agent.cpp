#include "agent/net_agent.h"

#include <array>

#include "core/stopwatch.h"

namespace stonezero {
namespace {

constexpr size_t kCacheMegabytes = 16;
constexpr int64_t kClockPeriod = 32;   // simulations between looks at the clock
constexpr int64_t kDepthPeriod = 256;  // and between looks at the line's length

Analysis read_tree(Tree& tree) {
  const Node& root = tree.node(kRoot);
  Analysis analysis;
  analysis.line = principal_line(tree);
  analysis.depth = static_cast<int>(analysis.line.size());
  analysis.nodes = root.visits - 1;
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

}  // namespace

NetAgent::NetAgent(std::shared_ptr<const Game> game, const Net& net)
    : game_(std::move(game)),
      evaluator_(net),
      cache_(game_->info(), kCacheMegabytes),
      cached_(evaluator_, cache_),
      search_(*game_, {.simulations = kMaxSimulations, .max_edges = kMaxEdges},
              std::array<Selector*, 1>{&selector_}) {}

Analysis NetAgent::think(const State& state, const Budget& budget) {
  const Stopwatch clock;
  Random unused;  // PUCT adds no noise
  search_.start({&state, 1}, {&unused, 1});
  for (int64_t done = 0; search_.step(cached_) && done < budget.nodes; ++done) {
    if (done % kClockPeriod == 0 && budget.expired(clock.seconds())) break;
    if (budget.depth != Budget::kUnlimited && (done + 1) % kDepthPeriod == 0 &&
        std::ssize(principal_line(search_.tree(0))) >= budget.depth) {
      break;
    }
  }
  return read_tree(search_.tree(0));
}

}  // namespace stonezero
