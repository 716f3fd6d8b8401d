#pragma once

#include <span>
#include <vector>

#include "search/gumbel/tree.h"
#include "search/seat_value.h"

namespace stonezero {

// Grows a Tree in a game that is no duel, and keeps its values for every seat.
//
// Selection needs no change. It takes every mover for the first player, and reads in each node the
// score of whoever chooses it. Under chance all those are 0, so visits follow the probabilities.
class SeatTree {
 public:
  static constexpr uint32_t kVisitsBeforeOutcomes = 8;

  // Both must outlive this.
  SeatTree(const GameRules& game, Tree& tree, size_t max_nodes)
      : game_(&game), tree_(&tree), entries_(max_nodes) {}

  // As Tree's functions. A finished game, and one where an outcome is due, have no actions.
  void add(NodeId parent, StateRef state, Status status, std::span<const Action> actions,
           const float* logits, const SeatValue& value);
  void revisit(NodeId id);

  // Of the edge to try next. An outcome is drawn among the untried ones, or a short search would
  // only ever see the first few.
  Action next_action(NodeId id, Random& random);

  // One outcome of many tells little, so the first visits before the dice go no further, and cost
  // no evaluation.
  bool waits(NodeId id) const {
    return entries_[id].status.chance && tree_->node(id).visits < kVisitsBeforeOutcomes;
  }

  Player root_mover() const { return entries_[kRoot].status.player; }
  SeatValue value_of(std::span<const float> policy) const;  // by the root's edges

 private:
  struct Entry {
    SeatValue net;
    SeatValue mean;
    Status status;  // with the result that is proven, as in Backup
  };

  float score_of(const SeatValue& value, Status chooser) const;
  void back_up(NodeId id);

  const GameRules* game_;
  Tree* tree_;
  std::vector<Entry> entries_;  // by node
  float span_ = 1;
};

}  // namespace stonezero
