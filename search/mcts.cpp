#include "search/mcts.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stonezero {

MoverValue Mcts::Node::value_for(Player player) const {
  const auto playouts = static_cast<float>(std::max<int64_t>(visits, 1));
  const int64_t losses = visits - wins - draws;
  return {sign(player) * static_cast<float>(wins - losses) / playouts,
          static_cast<float>(draws) / playouts};
}

Mcts::Mcts(const GameRules& game, size_t bytes)
    : game_(&game), nodes_(std::max<size_t>(bytes / sizeof(Node), 1 + game.info().max_legal)) {}

void Mcts::start(StateRef root, Random& random, const std::vector<Action>& among) {
  root_ = root;
  state_ = root;
  root_status_ = game_->status(root);
  nodes_[0] = {};
  size_ = 1;
  expand(nodes_[0], among.empty() ? game_->legal_actions(root) : among, random);
}

bool Mcts::simulate(Random& random) {
  if (size_t{size_} + game_->info().max_legal > nodes_.size()) return false;
  only_mutable(state_).set(0, root_);
  path_ = {0};
  Status status = root_status_;
  do {
    Node& node = nodes_[path_.back()];
    if (node.children == 0) expand(node, game_->legal_actions(state_), random);
    path_.push_back(select(node, status.player));
    status = play(nodes_[path_.back()].action);
  } while (!status.over() && nodes_[path_.back()].visits > 0);

  const Result result = playout(status, random);
  for (const uint32_t id : path_) {
    Node& node = nodes_[id];
    ++node.visits;
    node.wins += result == Result::kFirstWins ? 1 : 0;
    node.draws += result == Result::kDraw ? 1 : 0;
  }
  return true;
}

std::vector<Mcts::Node> Mcts::ranked_children(const Node& node, Player mover) const {
  std::vector ranked(children(node).begin(), children(node).end());
  std::ranges::stable_sort(ranked, std::greater(), [mover](const Node& child) {
    return std::pair(child.visits, child.value_for(mover).score);
  });
  return ranked;
}

void Mcts::expand(Node& node, std::vector<Action> actions, Random& random) {
  random.shuffle<Action>(actions);
  node.first_child = size_;
  node.children = static_cast<uint16_t>(actions.size());
  for (const Action action : actions) nodes_[size_++] = {0, 0, 0, 0, 0, action};
}

// The next untried child, or else the one with the highest upper confidence bound.
uint32_t Mcts::select(const Node& node, Player mover) const {
  const uint32_t end = node.first_child + node.children;
  // Each visit has tried one more, but for a node's first, which was its own playout.
  const int64_t tried = &node == &root() ? node.visits : node.visits - 1;
  if (tried < node.children) return node.first_child + static_cast<uint32_t>(tried);

  const double log_visits = std::log(static_cast<double>(node.visits));
  uint32_t best = node.first_child;
  double highest = 0;
  for (uint32_t id = node.first_child; id < end; ++id) {
    const Node& child = nodes_[id];
    const auto visits = static_cast<double>(child.visits);
    const double firsts = static_cast<double>((2 * child.wins) + child.draws) / (2 * visits);
    const double mean = mover == Player::kFirst ? firsts : 1 - firsts;
    const double bound = mean + (kExploration * std::sqrt(log_visits / visits));
    if (bound > highest) best = id;
    highest = std::max(highest, bound);
  }
  return best;
}

Status Mcts::play(Action action) {
  game_->play(only_mutable(state_), {&action, 1});
  return game_->status(state_);
}

Result Mcts::playout(Status status, Random& random) {
  for (int actions = 0; actions < kLongestGame && !status.over(); ++actions) {
    status = play(game_->random_action(state_, random));
  }
  return status.over() ? status.result : Result::kDraw;
}

}  // namespace stonezero
