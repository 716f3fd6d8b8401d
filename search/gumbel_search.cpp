#include "search/gumbel_search.h"

namespace stonezero {
namespace {

std::vector<Selector*> addresses(std::vector<GumbelSelector>& selectors) {
  std::vector<Selector*> pointers;
  pointers.reserve(selectors.size());
  for (GumbelSelector& selector : selectors) pointers.push_back(&selector);
  return pointers;
}

}  // namespace

GumbelSearch::GumbelSearch(const Game& game, const GumbelConfig& config)
    : plan_(config.root_moves, config.simulations, config.noise),
      selectors_(config.batch, GumbelSelector(plan_)),
      search_(game, {.simulations = config.simulations, .draw_margin = config.draw_margin},
              addresses(selectors_)) {}

bool GumbelSearch::run(std::span<const State> roots, std::span<Random> randoms,
                       Evaluator& evaluator, const std::atomic<bool>& stop) {
  search_.start(roots, randoms);
  while (search_.step(evaluator)) {
    if (stop) return false;
  }
  return true;
}

GumbelSearch::Verdict GumbelSearch::verdict(size_t root) {
  Tree& tree = search_.tree(root);
  const Node& node = tree.node(kRoot);
  policy_.resize(node.edges);
  // Choosing may reorder the untried edges, so it comes before the policy.
  const Action action = tree.action(node, selectors_[root].choose(tree));
  const MoverValue value = improved_policy(tree, policy_).for_mover(node.player);
  return {action, value, tree.actions(node), policy_, search_.simulations(root)};
}

}  // namespace stonezero
