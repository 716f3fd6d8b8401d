#include "search/gumbel/forest.h"

#include <algorithm>
#include <cmath>

namespace stonezero {

FirstPlayerValue ending_value(const GameEncoding& game, StateRef state, Status status,
                              float draw_margin) {
  if (status.result != Result::kDraw || draw_margin == 0) {
    return FirstPlayerValue::from(status.result);
  }
  const float score = draw_margin * game.margin(state);
  return FirstPlayerValue::from({score, 1 - std::abs(score)}, status.player);
}

Forest::Forest(const GameEncoding& game, const ForestConfig& config, GumbelSelector& selector,
               size_t trees)
    : game_(&game),
      config_(config),
      selector_(&selector),
      duel_(game.info().is_duel()),
      leaves_(game.info(), trees),
      evaluations_(leaves_),
      wins_in_one_(trees) {
  const size_t nodes = config.simulations + 1;
  trees_.reserve(trees);
  for (size_t i = 0; i < trees; ++i) trees_.emplace_back(game.info(), nodes);
  for (size_t i = 0; i < trees && !duel_; ++i) seat_trees_.emplace_back(game, trees_[i], nodes);
}

void Forest::start(StateSpan roots, std::span<Random> randoms) {
  randoms_ = randoms;
  at_roots_ = true;
  states_.assign(roots);
  active_.clear();
  for (uint32_t i = 0; i < roots.size(); ++i) {
    trees_[i].clear();
    active_.push_back({i, kRoot});
  }
  origins_ = active_;
}

bool Forest::gather() {
  if (!at_roots_) select_leaves();
  game_->describe(states_, leaves_);
  // A root is searched all the same, to find which action wins.
  std::ranges::fill(wins_in_one_, 0);
  if (!at_roots_) game_->mark_wins_in_one(states_, wins_in_one_.data());
  pending_.clear();
  for (uint32_t row = 0; row < states_.size(); ++row) {
    const Status status = leaves_.statuses[row];
    Tree& tree = trees_[origins_[row].tree];
    if (status.over() && !duel_) {
      add_among_seats(row, SeatValue::at_end(*game_, states_[row], status.result));
    } else if (status.over()) {
      tree.add_proven(origins_[row].node, states_[row], status.player,
                      ending_value(*game_, states_[row], status, config_.draw_margin), 0);
    } else if (wins_in_one_[row] != 0) {
      tree.add_proven(origins_[row].node, states_[row], status.player,
                      FirstPlayerValue::from(win_for(status.player)), 1);
    } else {
      pending_.push_back(row);
    }
  }
  return !active_.empty();
}

bool Forest::step(Evaluator& evaluator) {
  if (!gather()) return false;
  evaluator.evaluate(leaves_, pending_, evaluations_);
  for (const uint32_t row : pending_) {
    const Walk origin = origins_[row];
    Tree& tree = trees_[origin.tree];
    const Player mover = leaves_.statuses[row].player;
    if (duel_) {
      tree.add_leaf(origin.node, states_[row], mover, leaves_.actions[row],
                    evaluations_.logits(row), evaluations_.values[row]);
    } else {
      add_among_seats(row, SeatValue::from(*game_, states_[row], mover, evaluations_, row));
    }
    if (at_roots_) selector_->begin(origin.tree, tree, randoms_[origin.tree]);
  }
  at_roots_ = false;
  return true;
}

void Forest::add_among_seats(uint32_t row, const SeatValue& value) {
  seat_trees_[origins_[row].tree].add(origins_[row].node, states_[row], leaves_.statuses[row],
                                      leaves_.actions[row], evaluations_.logits(row), value);
}

void Forest::select_leaves() {
  origins_.clear();
  states_.clear();
  actions_.clear();
  std::erase_if(active_, [&](Walk walk) { return !wants_more(trees_[walk.tree]); });
  for (Walk& walk : active_) walk.node = kRoot;
  selector_->descend(trees_, active_);
  for (const Walk walk : active_) {
    Tree& tree = trees_[walk.tree];
    if (tree.node(walk.node).proven || (!duel_ && seat_trees_[walk.tree].waits(walk.node))) {
      duel_ ? tree.revisit(walk.node) : seat_trees_[walk.tree].revisit(walk.node);
      continue;
    }
    origins_.push_back(walk);
    states_.push_back(tree.state(walk.node));
    actions_.push_back(duel_ ? tree.action(tree.node(walk.node), tree.next_edge(walk.node))
                             : seat_trees_[walk.tree].next_action(walk.node, randoms_[walk.tree]));
  }
  game_->play(states_, actions_);
}

bool Forest::wants_more(const Tree& tree) const {
  const Node& root = tree.node(kRoot);
  // Dice leave many moves forced, and one simulation gives such a root its value.
  return !root.proven && root.visits <= (duel_ || root.edges > 1 ? config_.simulations : 1);
}

}  // namespace stonezero
