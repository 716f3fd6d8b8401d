#include "search/gumbel/tree.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "core/lanes.h"
#include "search/gumbel/best_of.h"
#include "search/priors.h"

namespace stonezero {
namespace {

// The first place of the largest value. It reads whole registers, and has no branch on the values.
int largest(const float* values, int first, int end) {
  if (end <= 2 * kLanes) {  // too few to repay the work across lanes
    BestOf best;
    for (int i = 0; i < end; ++i) best.offer(i, values[i], i >= first);
    return best.index();
  }
  Floats tops = all(-std::numeric_limits<float>::infinity());
  Ints best = all(first);
  for (int i = first; i < end; i += kLanes) {
    const Floats four = load_lanes(values + i);
    const Ints places = i + kLaneNumbers;
    const Ints better = (places < end) & (four > tops);
    best = better ? places : best;
    tops = better ? four : tops;
  }
  const Floats earliness = tops == largest_lane(tops) ? -to_floats(best) : all(-1e9F);
  return -static_cast<int>(largest_lane(earliness)[0]);
}

}  // namespace

Tree::Tree(const GameInfo& info, size_t max_nodes)
    : nodes_(max_nodes),
      state_words_(info.state_words()),
      states_(max_nodes * state_words_),
      actions_((max_nodes * info.max_legal) + kLanes),
      priors_(actions_.size()),
      children_(actions_.size()) {}

int Tree::next_edge(NodeId id) {
  Node& node = nodes_[id];
  if (node.ranked == node.children) {
    swap_edges(node, node.ranked, largest(&priors_[node.first_edge], node.ranked, node.edges));
    ++node.ranked;
  }
  return node.children;
}

void Tree::rank_by(NodeId id, std::span<float> scores, int count) {
  Node& node = nodes_[id];
  for (int edge = 0; edge < count; ++edge) {
    const int best = largest(scores.data(), edge, node.edges);
    swap_edges(node, edge, best);
    std::swap(scores[edge], scores[best]);
  }
  node.ranked = static_cast<uint16_t>(count);
}

void Tree::add_leaf(NodeId parent, StateRef state, Player player, std::span<const Action> actions,
                    const float* logits, MoverValue value) {
  Node& node = add_node(parent, state, player, FirstPlayerValue::from(value, player));
  node.edges = static_cast<uint16_t>(actions.size());
  std::memcpy(&actions_[edges_used_], actions.data(), actions.size_bytes());
  std::memcpy(&priors_[edges_used_], logits, actions.size() * sizeof(float));
  edges_used_ += node.edges;
  back_up(size_ - 1);
}

void Tree::add_ending(NodeId parent, StateRef state, Player player, FirstPlayerValue value) {
  add_node(parent, state, player, value).proven = true;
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

Node& Tree::add_node(NodeId parent, StateRef state, Player player, FirstPlayerValue value) {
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

void Tree::swap_edges(const Node& node, int a, int b) {
  std::swap(actions_[node.first_edge + a], actions_[node.first_edge + b]);
  std::swap(priors_[node.first_edge + a], priors_[node.first_edge + b]);
}

void Tree::back_up(NodeId id) {
  FirstPlayerValue value = nodes_[id].value;
  while (id != kRoot) {
    const bool from_proven = nodes_[id].proven;
    id = nodes_[id].parent;
    Node& node = nodes_[id];
    ++node.visits;
    if (from_proven) try_to_prove(node);
    if (node.proven) {
      value = node.value;
    } else {
      node.value.move_toward(value, 1 / static_cast<float>(node.visits));
    }
  }
}

// A node is proven when one action surely wins, or when every action's value is known.
void Tree::try_to_prove(Node& node) const {
  const Node& best = child_node(node, best_proven_edge(node));
  if (!best.wins_for(node.player)) {
    if (node.children < node.edges) return;
    for (int edge = 0; edge < node.edges; ++edge) {
      if (!child_node(node, edge).proven) return;
    }
  }
  node.proven = true;
  node.value = best.value;
  node.distance = best.distance + 1;
}

}  // namespace stonezero
