#include "search/gumbel/tree.h"

#include <cstring>

#include "search/priors.h"

namespace stonezero {

Tree::Tree(const GameInfo& info, size_t max_nodes)
    : nodes_(max_nodes),
      state_words_(info.state_words()),
      states_(max_nodes * state_words_),
      actions_((max_nodes * info.max_legal) + kListSlack),
      priors_(actions_.size()),
      children_(actions_.size()) {}

void Tree::rank_by(NodeId id, std::span<float> scores, int count) {
  const Node& node = nodes_[id];
  for (int edge = 0; edge < count; ++edge) {
    const int best = largest(scores.data(), edge, node.edges);
    rank_next(id, best);
    std::swap(scores[edge], scores[best]);
  }
}

void Tree::append(NodeId parent, StateRef state, Player player, std::span<const Action> actions,
                  const float* logits, MoverValue value) {
  Node& node = add_node(parent, state, player, FirstPlayerValue::from(value, player));
  node.edges = static_cast<uint16_t>(actions.size());
  Action* const actions_out = &actions_[edges_used_];
  float* const logits_out = &priors_[edges_used_];
  for (size_t i = 0; i < actions.size(); i += kListSlack) {
    std::memcpy(actions_out + i, &actions[i], kListSlack * sizeof(Action));
    std::memcpy(logits_out + i, logits + i, kListSlack * sizeof(float));
  }
  edges_used_ += static_cast<uint32_t>(actions.size());
}

void Tree::add_leaf(NodeId parent, StateRef state, Player player, std::span<const Action> actions,
                    const float* logits, MoverValue value) {
  append(parent, state, player, actions, logits, value);
  back_up(size_ - 1);
}

void Tree::give_outcomes(Node& node, std::span<const Outcome> outcomes) {
  node.first_edge = edges_used_;
  node.edges = static_cast<uint16_t>(outcomes.size());
  node.has_priors = true;
  for (const auto [action, probability] : outcomes) {
    actions_[edges_used_] = action;
    priors_[edges_used_++] = static_cast<float>(probability);
  }
}

void Tree::add_proven(NodeId parent, StateRef state, Player player, FirstPlayerValue value,
                      int distance) {
  prove(add_node(parent, state, player, value), value, distance);
  back_up(size_ - 1);
}

void Tree::revisit(NodeId id) {
  ++nodes_[id].visits;
  back_up(id);
}

int Tree::best_proven_edge(const Node& node) const {
  int best = -1;
  std::pair<float, int> best_merit;
  for (int edge = 0; edge < node.children; ++edge) {
    const Node& next = child_node(node, edge);
    const float score = next.score_for(node.player);
    const std::pair<float, int> merit = {score, score > 0 ? -next.distance : next.distance};
    if (next.proven && (best < 0 || merit > best_merit)) {
      best = edge;
      best_merit = merit;
    }
  }
  return best;
}

inline Node& Tree::add_node(NodeId parent, StateRef state, Player player, FirstPlayerValue value) {
  if (!empty()) children_[nodes_[parent].first_edge + nodes_[parent].children++] = size_;
  copy_state(state.data(), state_words_, &states_[size_ * state_words_]);
  return nodes_[size_++] = {.value = value,
                            .net_score = value.for_mover(player).score,
                            .visits = 1,
                            .parent = parent,
                            .first_edge = edges_used_,
                            .edges = 0,
                            .children = 0,
                            .ranked = 0,
                            .distance = 0,
                            .player = player,
                            .proven = false,
                            .has_priors = false};
}

void Tree::normalize(Node& node) {
  float* priors = &priors_[node.first_edge];
  const int edges = node.edges;
  // Edges ranked while they hold logits were ranked by them.
  const float top = priors[node.ranked > 0 ? 0 : largest(priors, 0, edges)];
  softmax_in_place(priors, edges, top, logit_scale_);
  node.has_priors = true;
}

void Tree::back_up(NodeId id) {
  FirstPlayerValue value = nodes_[id].value;
  while (id != kRoot) {
    const Node& child = nodes_[id];
    id = child.parent;
    Node& node = nodes_[id];
    ++node.visits;
    if (child.proven && (node.children == node.edges || child.wins_for(node.player))) {
      try_to_prove(node, child);
    }
    if (node.proven) {
      value = node.value;
    } else {
      node.value.move_toward(value, 1 / static_cast<float>(node.visits));
    }
  }
}

void Tree::prove(Node& node, FirstPlayerValue value, int distance) {
  node.proven = true;
  node.value = value;
  node.distance = static_cast<uint16_t>(distance);
  // This counts a proven root too, but that ends the search.
  root_losses_ += static_cast<uint32_t>(node.parent == kRoot) &
                  static_cast<uint32_t>(node.loses_for(nodes_[kRoot].player));
}

// A node is proven when one action surely wins, or when every action's value is known.
void Tree::try_to_prove(Node& node, const Node& proven_child) {
  const Node* best = &proven_child;
  if (!best->wins_for(node.player)) {
    for (int edge = 0; edge < node.edges; ++edge) {
      if (!child_node(node, edge).proven) return;
    }
    best = &child_node(node, best_proven_edge(node));
  }
  prove(node, best->value, best->distance + 1);
}

}  // namespace stonezero
