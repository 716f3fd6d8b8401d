#include "search/graph/choice.h"

#include <algorithm>
#include <functional>
#include <tuple>

namespace stonezero {

using Node = Graph::Node;

int best_proven_edge(const Graph& graph, const Node& node) {
  int best = -1;
  std::pair<float, int> best_merit;
  for (int edge = 0, end = node.children.get(); edge < end; ++edge) {
    const Node& child = graph.node(graph.links(node)[edge].child);
    const Result result = child.proven.get();
    if (result == Result::kNone) continue;
    const float points = graph.value_for(graph.links(node)[edge].child, node.player).score;
    const std::pair merit(points, (points > 0 ? -1 : 1) * child.distance.get());
    if (best < 0 || merit > best_merit) {
      best = edge;
      best_merit = merit;
    }
  }
  return best;
}

std::vector<int> ranked_edges(const Graph& graph, const Node& node) {
  // A child may be proven to win through another parent, before this node is.
  const bool known = node.proven.get() != Result::kNone;
  const int proven = best_proven_edge(graph, node);
  std::vector<std::tuple<bool, bool, int, uint32_t, float, int>> merits;
  for (int edge = 0, end = node.children.get(); edge < end; ++edge) {
    const Graph::Link& link = graph.links(node)[edge];
    const Node& child = graph.node(link.child);
    const int points = reward(child.proven.get(), node.player);
    merits.emplace_back(edge == proven && (known || points > 0), points >= 0,
                        points < 0 ? child.distance.get() : 0, link.visits.get(),
                        graph.value_for(link.child, node.player).score, -edge);
  }
  std::ranges::sort(merits, std::greater());
  std::vector<int> edges;
  edges.reserve(merits.size());
  for (const auto& merit : merits) edges.push_back(-std::get<5>(merit));
  return edges;
}

namespace {

// `line` leads to `node`.
std::vector<Action> continued(const Graph& graph, const Node* node, std::vector<Action> line) {
  while (true) {
    const std::vector<int> edges = ranked_edges(graph, *node);
    const auto tried = static_cast<int>(edges.size());
    const Node* next = tried > 0 ? &graph.node(graph.links(*node)[edges[0]].child) : nullptr;
    // When all that was tried loses, an untried action is better.
    if (next == nullptr || (tried < node->edges && reward(next->proven.get(), node->player) < 0)) {
      if (line.empty()) line.push_back(graph.actions(*node)[tried]);
      return line;
    }
    line.push_back(graph.actions(*node)[edges[0]]);
    node = next;
  }
}

}  // namespace

std::vector<Action> principal_line(const Graph& graph) {
  return continued(graph, &graph.node(graph.root()), {});
}

std::vector<Action> principal_line(const Graph& graph, Action first) {
  const Node& root = graph.node(graph.root());
  int edge = 0;
  while (graph.actions(root)[edge] != first) ++edge;
  return continued(graph, &graph.node(graph.links(root)[edge].child), {first});
}

}  // namespace stonezero
