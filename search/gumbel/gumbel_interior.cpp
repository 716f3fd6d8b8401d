#include "search/gumbel/gumbel_interior.h"

#include <algorithm>
#include <array>
#include <limits>

#include "core/isa.h"
#include "search/gumbel/sigma.h"

namespace stonezero {
namespace {

// Without a child, a node has no choice to make but its likeliest action.
uint32_t has_choice(const Node& node) { return static_cast<uint32_t>(node.children > 0); }

uint32_t is_open(const Node& node) { return static_cast<uint32_t>(!node.proven); }

template <class Lanes, class Get>
Lanes from_each(const Get& get) {
  return Lanes{get(0), get(1), get(2), get(3)};
}

}  // namespace

// Copies the cursors for which wanted(row) is 1, with no branch. It takes two passes, since where
// speculative store bypass is off, as on many virtual machines, a store whose address is slow to
// come holds up every later load.
template <class Wanted>
size_t InteriorDescent::filter(size_t count, const Wanted& wanted, Cursor* out) {
  const Cursor* const going = going_.data();
  uint32_t* const flags = wanted_.data();
  for (size_t i = 0; i < count; ++i) flags[i] = wanted(i);
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    const uint32_t flag = flags[i];
    out[kept] = going[i];
    kept += flag;
  }
  return kept;
}

void InteriorDescent::finish(std::span<Tree> trees, std::span<Walk> walks) {
  going_.resize(walks.size() + kLanes);
  chosen_.resize(going_.size());
  choices_.resize(going_.size());
  wanted_.resize(going_.size());
  Cursor* const going = going_.data();
  const auto start = [&](size_t i) {
    Tree& tree = trees[walks[i].tree];
    going[i] = {&walks[i], &tree, &tree.node(walks[i].node)};
    return static_cast<uint32_t>(walks[i].node != kRoot) & is_open(*going[i].node);
  };
  const auto step = [&](size_t i) {
    auto& [walk, tree, node] = going[i];
    const auto tried = static_cast<uint32_t>(choices_[i] < node->children);
    walk->node += (tree->child(*node, choices_[i]) - walk->node) * tried;
    node = &tree->node(walk->node);
    return tried & is_open(*node);
  };
  with_avx2([&] {
    for (size_t count = filter(walks.size(), start, going); count > 0;
         count = filter(count, step, going)) {
      prepare(count);
      count = filter(count, [&](size_t i) { return has_choice(*going[i].node); }, going);
      if (count == 0) break;
      std::fill_n(&going[count], kLanes, going[count - 1]);
      for (size_t first = 0; first < count; first += kLanes) {
        const Ints edges = choose(&going[first]);
        std::memcpy(&choices_[first], &edges, sizeof edges);
      }
    }
  });
}

// Gives each node its likeliest untried edge, and its priors if it has a choice to make.
void InteriorDescent::prepare(size_t count) {
  const auto those = [&](const auto& needs) {
    const auto wanted = [&](size_t i) { return static_cast<uint32_t>(needs(*going_[i].node)); };
    return std::span(chosen_).first(filter(count, wanted, chosen_.data()));
  };
  const std::span unranked = those(
      [](const Node& node) { return node.ranked < std::min<int>(node.children + 1, node.edges); });
  for (size_t i = 0; i < unranked.size(); ++i) {
    choices_[i] = unranked[i].tree->likeliest_unranked(*unranked[i].node);
  }
  for (size_t i = 0; i < unranked.size(); ++i) {
    unranked[i].tree->rank_next(unranked[i].walk->node, choices_[i]);
  }
  const auto lacks_priors = [](const Node& node) {
    return has_choice(node) > static_cast<uint32_t>(node.has_priors);
  };
  for (const Cursor& each : those(lacks_priors)) each.tree->priors(each.walk->node);
}

// The edge whose share of the visits falls furthest short of the improved policy. Untried edges
// share one sigma, so only the best of them is a candidate. Proven losses are not.
Ints InteriorDescent::choose(const Cursor* four) {
  std::array<const Tree*, kLanes> tree{};
  std::array<const Node*, kLanes> node{};
  int most_children = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    tree[lane] = four[lane].tree;
    node[lane] = four[lane].node;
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
