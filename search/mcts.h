// Plain Monte Carlo tree search: UCT, with one uniformly random playout for each node that it adds.
// Outcomes of chance are drawn, and each mover maximizes their own payoff.
// It knows nothing of a game but its rules, and is a fixed ruler for other bots, so it is not
// tuned.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/buffer.h"
#include "core/random.h"
#include "env/game_rules.h"

namespace stonezero {

class Mcts {
 public:
  static constexpr double kExploration = 1.4;  // UCT's c, for values from 0 to 1

  // Its counts are of the playouts through it.
  struct Node {
    int64_t visits;
    double
        payoffs;  // of the player who chose it, so that no sign depends on whether turns alternate
    int64_t draws;
    uint32_t first_child;
    uint16_t children;  // none until a second visit lists them all, in a random order
    Action action;      // that leads here

    double mean() const { return payoffs / static_cast<double>(std::max<int64_t>(visits, 1)); }
  };

  // The game must outlive it. The tree takes at most `bytes`, or else what its root needs.
  Mcts(const GameRules& game, size_t bytes);

  // Begins a new tree at an unfinished game, with only some of its actions if any are given.
  void start(StateRef root, Random& random, const std::vector<Action>& among = {});

  // One simulation. False, with nothing done, once the tree is full.
  bool simulate(Random& random);

  const Node& root() const { return nodes_[0]; }
  std::span<const Node> children(const Node& node) const {
    return {nodes_.data() + node.first_child, node.children};
  }
  // The children, the most visited first, and among those the best for their mover.
  std::vector<Node> ranked_children(const Node& node) const;
  MoverValue value_of(const Node& child) const;             // for that mover
  Payoffs mean_payoffs(std::optional<Action> first) const;  // of the playouts that began so, or all
  double fullness() const { return size_ / static_cast<double>(nodes_.size()); }

 private:
  void expand(Node& node, std::vector<Action> actions, Random& random);
  uint32_t select(const Node& node) const;
  uint32_t roll(const Node& node, Random& random) const;
  Status play(Action action);
  Result playout(Status status, Random& random);

  const GameRules* game_;
  Buffer<Node> nodes_;
  uint32_t size_ = 0;
  State root_;
  Status root_status_;
  State state_;  // of the simulation in hand: nodes hold none, since it may be large
  std::vector<std::pair<uint32_t, Player>> path_;  // of the same, with who chose each
  std::vector<Payoffs> payoffs_;                   // summed, by node, for the root and its children
  double lowest_ = 0;  // of the payoffs so far, in a solo game; otherwise 0 and 1
  double highest_ = 1;
};

}  // namespace stonezero
