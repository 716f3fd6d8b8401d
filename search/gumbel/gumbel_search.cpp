#include "search/gumbel/gumbel_search.h"

namespace stonezero {

GumbelSearch::GumbelSearch(const GameEncoding& game, const GumbelConfig& config)
    : seats_(game.info().seats),
      scaling_(config.scaling),
      selector_(config.root_moves, config.simulations, config.noise, scaling_),
      forest_(game, {.simulations = config.simulations, .draw_margin = config.draw_margin},
              selector_, config.batch) {}

bool GumbelSearch::run(StateSpan roots, std::span<Random> randoms, Evaluator& evaluator,
                       const std::atomic<bool>& stop) {
  forest_.start(roots, randoms);
  while (forest_.step(evaluator)) {
    if (stop) return false;
  }
  return true;
}

GumbelSearch::Verdict GumbelSearch::verdict(size_t root) {
  Tree& tree = forest_.tree(root);
  const Node& node = tree.node(kRoot);
  policy_.resize(node.edges);
  // Choosing may reorder the untried edges, so it comes before the policy.
  const Action action = tree.action(node, selector_.choose(root, tree));
  const MoverValue value = improved_policy(tree, policy_, scaling_).for_mover(node.player);
  Verdict verdict = {action, value, tree.actions(node), policy_, forest_.simulations(root)};
  if (const SeatTree* values = forest_.seat_tree(root)) {
    verdict.seats = values->value_of(policy_);
    verdict.value = verdict.seats.for_mover(values->root_mover(), seats_);
  }
  return verdict;
}

}  // namespace stonezero
