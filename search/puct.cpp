#include "search/puct.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>

namespace stonezero {
namespace {

constexpr float kExploration = 0.8F;
constexpr float kUntriedPenalty = 0.2F;     // times the square root of the prior already tried
constexpr float kPolicyTemperature = 2.5F;  // a policy trained on Gumbel's targets is too sharp

int select_edge(Tree& tree, NodeId id, float value_scale) {
  const Node& node = tree.node(id);
  if (node.children == 0) return tree.next_edge(id);

  const float* priors = tree.priors(id);
  const float exploration = value_scale * kExploration * std::sqrt(static_cast<float>(node.visits));
  int best = -1;
  float best_score = std::numeric_limits<float>::lowest();
  float tried_prior = 0;
  for (int edge = 0; edge < node.children; ++edge) {
    const Node& child = tree.child_node(node, edge);
    tried_prior += priors[edge];
    const float score = child.score_for(node.player) +
                        (exploration * priors[edge] / static_cast<float>(1 + child.visits));
    if (score > best_score && !child.loses_for(node.player)) {
      best = edge;
      best_score = score;
    }
  }
  if (node.children == node.edges) return best;

  const int untried = tree.next_edge(id);
  const float guess =
      node.score_for(node.player) - (value_scale * kUntriedPenalty * std::sqrt(tried_prior));
  return guess + (exploration * priors[untried]) > best_score ? untried : best;
}

}  // namespace

void PuctSelector::begin(size_t /*index*/, Tree& tree, Random& /*random*/) {
  tree.set_temperature(kPolicyTemperature);
}

void PuctSelector::descend(std::span<Tree> trees, std::span<Walk> walks) {
  for (Walk& walk : walks) {
    Tree& tree = trees[walk.tree];
    while (!tree.node(walk.node).proven) {
      const int edge = select_edge(tree, walk.node, value_scale_);
      if (edge == tree.node(walk.node).children) break;
      walk.node = tree.child(tree.node(walk.node), edge);
    }
  }
}

std::vector<int> ranked_edges(const Tree& tree, NodeId id) {
  const Node& node = tree.node(id);
  const int settled = node.proven ? tree.best_proven_edge(node) : -1;
  const auto merit = [&](int edge) {
    const Node& child = tree.child_node(node, edge);
    const bool loses = child.loses_for(node.player);
    return std::tuple(edge == settled, !loses, loses ? child.distance : 0, child.visits,
                      child.score_for(node.player), -edge);
  };
  std::vector<int> edges(node.children);
  std::iota(edges.begin(), edges.end(), 0);
  std::ranges::sort(edges, [&](int a, int b) { return merit(a) > merit(b); });
  return edges;
}

std::vector<Action> principal_line(Tree& tree) {
  std::vector<Action> line;
  NodeId id = kRoot;
  while (tree.node(id).children > 0) {
    const Node& node = tree.node(id);
    const int edge = ranked_edges(tree, id).front();
    // When all that was tried loses, an untried action is better.
    if (!node.proven && tree.child_node(node, edge).loses_for(node.player)) break;
    line.push_back(tree.action(node, edge));
    id = tree.child(node, edge);
  }
  if (line.empty()) line.push_back(tree.action(tree.node(kRoot), tree.next_edge(kRoot)));
  return line;
}

}  // namespace stonezero
