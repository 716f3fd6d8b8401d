#pragma once

#include <cstdint>
#include <span>

#include "core/buffer.h"
#include "env/types.h"
#include "search/gumbel/largest.h"

namespace stonezero {

using NodeId = uint32_t;
constexpr NodeId kRoot = 0;

// A place in one of many trees.
struct Walk {
  uint32_t tree;
  NodeId node;
};

// Values are the first player's, so a backup never changes a sign, whoever moves next.
struct Node {
  FirstPlayerValue value;  // the mean of its visits; once proven, exact
  float net_score;         // the net's own verdict, for the mover
  uint32_t visits;         // its own evaluation included
  NodeId parent;
  uint32_t first_edge;
  uint16_t edges;     // one for each legal action
  uint16_t children;  // the first so many edges have been tried
  uint16_t ranked;    // the first so many edges are in the order that they will be tried in
  uint16_t distance;  // once proven: actions until the game ends
  Player player;
  bool proven;
  bool has_priors;  // until then, its edges hold logits

  float score_for(Player viewer) const { return sign(viewer) * value.score; }
  bool wins_for(Player viewer) const { return proven && score_for(viewer) >= 1; }
  bool loses_for(Player viewer) const { return proven && score_for(viewer) <= -1; }
};

// A search tree of fixed capacity. Selection tries a node's actions in an order of
// its priors, so the tried edges are a prefix, and most of a selection looks at that prefix alone.
class Tree {
 public:
  Tree(const GameInfo& info, size_t max_nodes);

  static size_t node_bytes(const GameInfo& info) { return sizeof(Node) + info.state_bytes; }
  static constexpr size_t kEdgeBytes = sizeof(Action) + sizeof(float) + sizeof(NodeId);

  void clear() { size_ = edges_used_ = root_losses_ = 0; }
  bool empty() const { return size_ == 0; }
  size_t size() const { return size_; }
  uint32_t root_losses() const { return root_losses_; }  // children that are proven to lose

  const Node& node(NodeId id) const { return nodes_[id]; }
  StateRef state(NodeId id) const { return {&states_[id * state_words_], state_words_}; }
  NodeId child(const Node& node, int edge) const { return children_[node.first_edge + edge]; }
  const Node& child_node(const Node& node, int edge) const { return nodes_[child(node, edge)]; }
  Action action(const Node& node, int edge) const { return actions_[node.first_edge + edge]; }
  std::span<const Action> actions(const Node& node) const {
    return {&actions_[node.first_edge], node.edges};
  }

  // The softmax of the node's logits, by edge. It is taken on first use: most nodes never need it.
  const float* priors(NodeId id) {
    if (!nodes_[id].has_priors) normalize(nodes_[id]);
    return &priors_[nodes_[id].first_edge];
  }

  // For a node that has its priors. Like `child`, it may be asked one edge too far, to no purpose.
  float known_prior(const Node& node, int edge) const { return priors_[node.first_edge + edge]; }

  // The edge to try next: the untried one with the highest prior, unless rank_by chose another.
  int next_edge(NodeId id) {
    if (nodes_[id].ranked == nodes_[id].children) rank_next(id, likeliest_unranked(nodes_[id]));
    return nodes_[id].children;
  }

  // The two halves of finding that edge.
  int likeliest_unranked(const Node& node) const {
    return largest(&priors_[node.first_edge], node.ranked, node.edges);
  }
  void rank_next(NodeId id, int edge) {
    Node& node = nodes_[id];
    const uint32_t next = node.first_edge + node.ranked++;
    std::swap(actions_[next], actions_[node.first_edge + edge]);
    std::swap(priors_[next], priors_[node.first_edge + edge]);
  }

  // Orders the first `count` edges by falling score; `scores` moves with them, and has kListSlack
  // spare places. The node must have its priors, and no edge ranked.
  void rank_by(NodeId id, std::span<float> scores, int count);

  // Each adds the child on `parent`'s next edge (or the root, to an empty tree) and backs it up.
  // `actions` and `logits` are read up to kListSlack past their ends.
  void add_leaf(NodeId parent, StateRef state, Player player, std::span<const Action> actions,
                const float* logits, MoverValue value);
  void add_proven(NodeId parent, StateRef state, Player player, FirstPlayerValue value,
                  int distance);

  // Counts another visit to a proven node.
  void revisit(NodeId id);

  // Among proven children, the edge that is best for the mover: the quickest win, the slowest
  // loss. -1 if none is proven.
  int best_proven_edge(const Node& node) const;

  // Above 1, flattens the priors of nodes that do not have theirs yet.
  void set_temperature(float temperature) { logit_scale_ = 1 / temperature; }

 private:
  friend class SeatTree;

  void append(NodeId parent, StateRef state, Player player, std::span<const Action> actions,
              const float* logits, MoverValue value);  // with no backup
  void give_outcomes(Node& node, std::span<const Outcome> outcomes);
  Node& add_node(NodeId parent, StateRef state, Player player, FirstPlayerValue value);
  void normalize(Node& node);
  void back_up(NodeId id);
  void prove(Node& node, FirstPlayerValue value, int distance);
  void try_to_prove(Node& node, const Node& proven_child);

  Buffer<Node> nodes_;
  size_t state_words_;
  Buffer<uint64_t> states_;  // (nodes, state_words_)
  Buffer<Action> actions_;   // this and the next two are by edge, with kListSlack to spare
  Buffer<float> priors_;
  Buffer<NodeId> children_;
  NodeId size_ = 0;
  uint32_t edges_used_ = 0;
  uint32_t root_losses_ = 0;
  float logit_scale_ = 1;
};

}  // namespace stonezero
