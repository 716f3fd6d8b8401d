#include "search/mcts.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stonezero {

MoverValue Mcts::value_of(const Node& child) const {
  const int seats = game_->info().seats;
  if (seats == 1) return {static_cast<float>(child.mean())};
  const auto playouts = static_cast<float>(std::max<int64_t>(child.visits, 1));
  return {static_cast<float>((2 * child.payoffs) - static_cast<double>(child.visits)) / playouts,
          seats == 2 ? static_cast<float>(child.draws) / playouts : 0};
}

Payoffs Mcts::mean_payoffs(std::optional<Action> first) const {
  const Node& node = first ? *std::ranges::find(children(root()), *first, &Node::action) : root();
  Payoffs means = payoffs_[&node - &root()];
  for (double& each : means) each /= static_cast<double>(std::max<int64_t>(node.visits, 1));
  return means;
}

Mcts::Mcts(const GameRules& game, size_t bytes)
    : game_(&game), nodes_(std::max<size_t>(bytes / sizeof(Node), 1 + game.info().max_legal)) {}

void Mcts::start(StateRef root, Random& random, const std::vector<Action>& among) {
  root_ = root;
  state_ = root;
  root_status_ = game_->status(root);
  nodes_[0] = {};
  size_ = 1;

  if (game_->info().seats == 1) std::tie(lowest_, highest_) = std::pair(INFINITY, -INFINITY);
  expand(nodes_[0], among.empty() ? game_->legal_actions(root) : among, random);
  payoffs_.assign(size_, {});
}

bool Mcts::simulate(Random& random) {
  if (size_t{size_} + game_->info().max_legal > nodes_.size()) return false;
  only_mutable(state_).set(0, root_);
  path_ = {{0, root_status_.player}};
  Status status = root_status_;
  do {
    Node& node = nodes_[path_.back().first];
    if (node.children == 0) expand(node, game_->legal_actions(state_), random);
    path_.emplace_back(status.chance ? roll(node, random) : select(node), status.player);
    status = play(nodes_[path_.back().first].action);
  } while (!status.over() && nodes_[path_.back().first].visits > 0);

  const int seats = game_->info().seats;
  const Result result = playout(status, random);
  const Payoffs payoffs = seats == 1 ? game_->payoffs(state_) : shares_of(result, seats);
  lowest_ = std::min(lowest_, payoffs[0]);
  highest_ = std::max(highest_, payoffs[0]);
  for (int seat = 0; seat < seats; ++seat) {
    for (const uint32_t id : {0U, path_[1].first}) payoffs_[id][seat] += payoffs[seat];
  }
  for (const auto& [id, chooser] : path_) {
    Node& node = nodes_[id];
    ++node.visits;
    node.payoffs += payoffs[index(chooser)];
    node.draws += result == Result::kDraw ? 1 : 0;
  }
  return true;
}

std::vector<Mcts::Node> Mcts::ranked_children(const Node& node) const {
  std::vector ranked(children(node).begin(), children(node).end());
  std::ranges::stable_sort(ranked, std::greater(),
                           [](const Node& child) { return std::pair(child.visits, child.mean()); });
  return ranked;
}

uint32_t Mcts::roll(const Node& node, Random& random) const {
  const Action outcome = game_->outcome_at(state_, random.fraction());
  return static_cast<uint32_t>(&*std::ranges::find(children(node), outcome, &Node::action) -
                               nodes_.data());
}

void Mcts::expand(Node& node, std::vector<Action> actions, Random& random) {
  random.shuffle<Action>(actions);
  node.first_child = size_;
  node.children = static_cast<uint16_t>(actions.size());
  for (const Action action : actions) nodes_[size_++] = {0, 0, 0, 0, 0, action};
}

// The next untried child, or else the one with the highest upper confidence bound.
uint32_t Mcts::select(const Node& node) const {
  const uint32_t end = node.first_child + node.children;
  // Each visit has tried one more, but for a node's first, which was its own playout.
  const int64_t tried = &node == &root() ? node.visits : node.visits - 1;
  if (tried < node.children) return node.first_child + static_cast<uint32_t>(tried);

  const double log_visits = std::log(static_cast<double>(node.visits));
  const double scale = highest_ > lowest_ ? 1 / (highest_ - lowest_) : 0;
  uint32_t best = node.first_child;
  double highest = 0;
  for (uint32_t id = node.first_child; id < end; ++id) {
    const Node& child = nodes_[id];
    const auto visits = static_cast<double>(child.visits);
    const double mean = ((child.payoffs / visits) - lowest_) * scale;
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
  for (size_t actions = 0, most = game_->info().longest_game(); actions < most && !status.over();
       ++actions) {
    status = play(game_->random_action(state_, random));
  }
  return status.over() ? status.result : Result::kDraw;
}

}  // namespace stonezero
