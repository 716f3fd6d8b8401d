#include "search/gumbel/seat_tree.h"

#include <algorithm>
#include <numeric>

namespace stonezero {

float SeatTree::score_of(const SeatValue& value, Status chooser) const {
  if (chooser.chance) return 0;
  if (game_->info().seats > 1) return (2 * value.of(chooser.player)) - 1;
  constexpr float kShortOfAProof = 0.999F;
  return std::clamp((value.parts[0] - entries_[kRoot].net.parts[0]) / span_, -kShortOfAProof,
                    kShortOfAProof);
}

void SeatTree::add(NodeId parent, StateRef state, Status status, std::span<const Action> actions,
                   const float* logits, const SeatValue& value) {
  const auto id = static_cast<NodeId>(tree_->size());
  entries_[id] = {value, value, status};
  if (id == kRoot) span_ = value_span(*game_, state, value);
  tree_->append(parent, state, Player::kFirst, actions, logits, {score_of(value, status)});
  back_up(id);
}

void SeatTree::revisit(NodeId id) {
  ++tree_->nodes_[id].visits;
  back_up(id);
}

Action SeatTree::next_action(NodeId id, Random& random) {
  Node& node = tree_->nodes_[id];
  if (!entries_[id].status.chance) return tree_->action(node, tree_->next_edge(id));
  if (node.edges == 0) tree_->give_outcomes(node, game_->outcomes(tree_->state(id)));
  const float* chances = tree_->priors(id);
  float left =
      random.uniform() * std::accumulate(chances + node.children, chances + node.edges, 0.0F);
  int edge = node.children;
  while (edge + 1 < node.edges && (left -= chances[edge]) > 0) ++edge;
  node.ranked = node.children;
  tree_->rank_next(id, edge);
  return tree_->action(node, node.children);
}

void SeatTree::back_up(NodeId id) {
  while (true) {
    Node& node = tree_->nodes_[id];
    const Entry& entry = entries_[id];
    node.value = {score_of(entry.mean, entries_[node.parent].status)};
    if (entry.status.over() && !node.proven) tree_->prove(node, node.value, node.distance);
    if (id == kRoot) return;

    id = node.parent;
    Node& parent = tree_->nodes_[id];
    Entry& above = entries_[id];
    ++parent.visits;
    Backup backup(above.status, above.net);
    for (int edge = 0; edge < parent.children; ++edge) {
      const NodeId child = tree_->child(parent, edge);
      backup.add(entries_[child].mean, entries_[child].status.result,
                 above.status.chance ? tree_->known_prior(parent, edge)
                                     : static_cast<float>(tree_->node(child).visits));
    }
    above.status.result = backup.proven(parent.children == parent.edges);
    above.mean = above.status.over() ? backup.exact() : backup.mean();
    parent.distance = node.distance + 1;
  }
}

SeatValue SeatTree::value_of(std::span<const float> policy) const {
  const Node& root = tree_->node(kRoot);
  SeatValue value = entries_[kRoot].mean;
  float total = 0;
  for (int edge = 0; edge < root.children && !root.proven; ++edge) {
    if (policy[edge] == 0) continue;
    value.move_toward(entries_[tree_->child(root, edge)].mean,
                      policy[edge] / (total += policy[edge]));
  }
  return value;
}

}  // namespace stonezero
