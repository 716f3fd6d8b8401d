#include "search/gumbel/gumbel_interior.h"

#include <algorithm>
#include <array>
#include <limits>

#include "core/isa.h"
#include "search/gumbel/sigma.h"

namespace stonezero {
namespace {

// Without a child, a node has no choice to make but its likeliest action.
size_t has_choice(const Node& node) {
  return static_cast<size_t>(!node.proven) & static_cast<size_t>(node.children > 0);
}

template <class Lanes, class Get>
Lanes from_each(const Get& get) {
  return Lanes{get(0), get(1), get(2), get(3)};
}

}  // namespace

// Lists are filtered without branches here: every entry is written, and the count decides.
void InteriorDescent::finish(std::span<Tree> trees, std::span<Walk> walks) {
  going_.resize(walks.size() + kLanes);
  chosen_.resize(going_.size());
  choices_.resize(going_.size());
  size_t count = 0;
  for (Walk& walk : walks) {
    going_[count] = &walk;
    count += has_choice(trees[walk.tree].node(walk.node));
  }
  while (count > 0) {
    prepare(trees, count);
    std::fill_n(&going_[count], kLanes, going_[count - 1]);
    with_avx2([&] {
      for (size_t first = 0; first < count; first += kLanes) {
        const Ints edges = choose(trees, &going_[first]);
        std::memcpy(&choices_[first], &edges, sizeof edges);
      }
    });
    size_t kept = 0;
    for (size_t i = 0; i < count; ++i) {
      Walk& walk = *going_[i];
      const Tree& tree = trees[walk.tree];
      const Node& node = tree.node(walk.node);
      const auto tried = static_cast<uint32_t>(choices_[i] < node.children);
      walk.node += (tree.child(node, choices_[i]) - walk.node) * tried;
      going_[kept] = &walk;
      kept += tried & has_choice(tree.node(walk.node));
    }
    count = kept;
  }
}

// Gives each node its priors, and its likeliest untried edge.
void InteriorDescent::prepare(std::span<Tree> trees, size_t count) {
  const auto for_those = [&](const auto& needs, const auto& work) {
    size_t chosen = 0;
    for (Walk* walk : std::span(going_).first(count)) {
      chosen_[chosen] = walk;
      chosen += needs(trees[walk->tree].node(walk->node));
    }
    for (const Walk* walk : std::span(chosen_).first(chosen)) work(trees[walk->tree], walk->node);
  };
  for_those([](const Node& node) { return static_cast<size_t>(!node.has_priors); },
            [](Tree& tree, NodeId id) { tree.priors(id); });
  for_those(
      [](const Node& node) {
        return static_cast<size_t>(node.ranked < std::min<int>(node.children + 1, node.edges));
      },
      [](Tree& tree, NodeId id) { tree.next_edge(id); });
}

// The edge whose share of the visits falls furthest short of the improved policy. Untried edges
// share one sigma, so only the best of them is a candidate. Proven losses are not.
Ints InteriorDescent::choose(std::span<Tree> trees, Walk* const* four) {
  std::array<const Tree*, kLanes> tree{};
  std::array<const Node*, kLanes> node{};
  int most_children = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    tree[lane] = &trees[four[lane]->tree];
    node[lane] = &tree[lane]->node(four[lane]->node);
    most_children = std::max<int>(most_children, node[lane]->children);
  }
  if (std::ssize(edges_) < most_children) edges_.resize(most_children);
  const auto children = from_each<Ints>([&](int i) { return int{node[i]->children}; });
  const auto signs = from_each<Floats>([&](int i) { return sign(node[i]->player); });
  const auto visits_of = [](const std::array<const Node*, kLanes>& nodes) {
    return to_floats(from_each<Ints>([&](int i) { return static_cast<int>(nodes[i]->visits); }));
  };
  const auto priors_at = [&](Ints edge) {
    return from_each<Floats>([&](int i) { return tree[i]->known_prior(*node[i], edge[i]); });
  };

  Sigma sigma;
  for (int edge = 0; edge < most_children; ++edge) {
    const Ints in_range = edge < children;
    const Ints safe = in_range & edge;
    std::array<const Node*, kLanes> child{};
    for (int i = 0; i < kLanes; ++i) child[i] = &tree[i]->child_node(*node[i], safe[i]);
    Edges& each = edges_[edge];
    each.prior = in_range ? priors_at(safe) : Floats{};
    each.score = signs * from_each<Floats>([&](int i) { return child[i]->value.score; });
    each.visits = visits_of(child);
    const auto proven = from_each<Ints>([&](int i) { return static_cast<int>(child[i]->proven); });
    each.playable = in_range & ((proven == 0) | (each.score > -1));
    sigma.add(each.prior, each.score, each.visits);
  }
  const Floats visits = visits_of(node);
  sigma.finish(from_each<Floats>([&](int i) { return node[i]->net_score; }), visits, value_range_);

  // Shortfalls are left multiplied by `total`.
  const Ints open = children < from_each<Ints>([&](int i) { return int{node[i]->edges}; });
  const Floats next_prior = priors_at(children);
  const Floats factor = fast_exp(sigma.of_untried());
  Floats total = open ? larger(sigma.untried_prior(), next_prior) * factor : Floats{};
  Floats best_shortfall = open ? next_prior * factor : all(std::numeric_limits<float>::lowest());
  Ints best = children;
  const std::span<Edges> tried = std::span(edges_).first(most_children);
  for (Edges& each : tried) total += each.prior *= fast_exp(sigma.of(each.score));

  const Floats per_visit = total / visits;
  for (int edge = 0; edge < most_children; ++edge) {
    const Floats shortfall = tried[edge].prior - (per_visit * tried[edge].visits);
    const Ints better = tried[edge].playable & (shortfall > best_shortfall);
    best = better ? all(edge) : best;
    best_shortfall = better ? shortfall : best_shortfall;
  }
  return best;
}

}  // namespace stonezero
