#include "search/graph/chances.h"

#include <vector>

namespace stonezero {
namespace {

struct Branch {
  Graph::Id id;
  float weight;  // in the answer
  float positions;
};

// The children that share the branch, by their visits. Those that were only explored get less than
// a position, and are left out. There are none if that leaves out most of the node's search.
std::vector<Branch> split(const Graph& graph, const Branch& branch) {
  const Graph::Node& node = graph.node(branch.id);
  std::vector<Branch> children;
  float visits = 0;
  for (const Graph::Link& link : std::span(graph.links(node), node.children.get())) {
    if (reward(graph.node(link.child).proven.get(), node.player) < 0) continue;
    children.push_back({link.child, static_cast<float>(link.visits.get()), 0});
    visits += children.back().weight;
  }
  std::erase_if(children,
                [&](const Branch& each) { return branch.positions * each.weight < visits; });
  float kept = 0;
  for (const Branch& child : children) kept += child.weight;
  if (2 * kept < visits) return {};
  for (Branch& child : children) {
    child.positions = branch.positions * child.weight / visits;
    child.weight *= branch.weight / kept;
  }
  return children;
}

}  // namespace

FirstPlayerValue searched_chances(const GameEncoding& game, const Graph& graph, Graph::Id start,
                                  int positions, Evaluator& evaluator) {
  PositionBatch batch(game.info(), 1);
  Evaluations answer(batch);
  answer.chances.resize(1);
  FirstPlayerValue sum;
  for (std::vector<Branch> open = {{start, 1, static_cast<float>(positions)}}; !open.empty();) {
    const Branch branch = open.back();
    open.pop_back();
    const Graph::Node& node = graph.node(branch.id);
    FirstPlayerValue chances = node.value();
    if (node.proven.get() == Result::kNone) {
      if (const std::vector<Branch> children = split(graph, branch); !children.empty()) {
        open.insert(open.end(), children.begin(), children.end());
        continue;
      }
      game.describe(only(graph.state(branch.id)), batch);
      evaluator.evaluate(batch, batch.all_rows(), answer);
      chances = FirstPlayerValue::from(answer.chances[0], node.player);
    }
    sum.score += branch.weight * chances.score;
    sum.draw += branch.weight * chances.draw;
  }
  return sum;
}

}  // namespace stonezero
