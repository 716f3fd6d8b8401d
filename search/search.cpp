#include "search/search.h"

#include <algorithm>
#include <cmath>

namespace stonezero {

FirstPlayerValue ending_value(const Game& game, const State& state, Status status,
                              float draw_margin) {
  if (status.result != Result::kDraw || draw_margin == 0) {
    return FirstPlayerValue::from(status.result);
  }
  const float score = draw_margin * game.margin(state);
  return FirstPlayerValue::from({score, 1 - std::abs(score)}, status.player);
}

Search::Search(const Game& game, const SearchConfig& config, std::span<Selector* const> selectors)
    : game_(&game),
      config_(config),
      selectors_(selectors.begin(), selectors.end()),
      leaves_(game.info(), selectors.size()),
      evaluations_(leaves_) {
  const size_t nodes = config.simulations + 1;
  const size_t edges = config.max_edges > 0 ? config.max_edges : nodes * game.info().max_legal;
  trees_.reserve(selectors.size());
  for (size_t i = 0; i < selectors.size(); ++i) trees_.emplace_back(nodes, edges);
}

void Search::start(std::span<const State> roots, std::span<Random> randoms) {
  randoms_ = randoms;
  at_roots_ = true;
  states_.assign(roots.begin(), roots.end());
  active_.clear();
  origins_.clear();
  for (uint32_t i = 0; i < roots.size(); ++i) {
    trees_[i].clear();
    active_.push_back(i);
    origins_.push_back({i, kRoot});
  }
}

bool Search::resume(const State& root) {
  if (!trees_[0].move_root_to(root)) return false;
  at_roots_ = false;
  active_ = {0};
  return true;
}

bool Search::gather() {
  if (!at_roots_) select_leaves();
  game_->describe(states_, leaves_);
  pending_.clear();
  for (uint32_t row = 0; row < states_.size(); ++row) {
    const Status status = leaves_.statuses[row];
    if (!status.over()) {
      pending_.push_back(row);
      continue;
    }
    trees_[origins_[row].tree].add_ending(
        origins_[row].parent, states_[row], status.player,
        ending_value(*game_, states_[row], status, config_.draw_margin));
  }
  return !active_.empty();
}

void Search::accept(const Evaluations& evaluations) {
  for (const uint32_t row : pending_) {
    const Origin origin = origins_[row];
    Tree& tree = trees_[origin.tree];
    tree.add_leaf(origin.parent, states_[row], leaves_.statuses[row].player, leaves_.actions(row),
                  evaluations.logits(row), evaluations.values[row]);
    if (at_roots_) selectors_[origin.tree]->begin(tree, randoms_[origin.tree]);
  }
  at_roots_ = false;
}

bool Search::step(Evaluator& evaluator) {
  if (!gather()) return false;
  evaluator.evaluate(leaves_, pending_, evaluations_);
  accept(evaluations_);
  return true;
}

void Search::select_leaves() {
  origins_.clear();
  states_.clear();
  actions_.clear();
  std::erase_if(active_, [&](uint32_t index) { return !wants_more(trees_[index]); });
  for (const uint32_t index : active_) {
    Tree& tree = trees_[index];
    const NodeId id = selectors_[index]->descend(tree);
    if (tree.node(id).proven) {
      tree.revisit(id);
      continue;
    }
    origins_.push_back({index, id});
    states_.push_back(tree.state(id));
    actions_.push_back(tree.action(tree.node(id), tree.next_edge(id)));
  }
  game_->play(states_, actions_);
}

bool Search::wants_more(const Tree& tree) const {
  const Node& root = tree.node(kRoot);
  return !root.proven && root.visits <= config_.simulations &&
         tree.has_room(game_->info().max_legal);
}

}  // namespace stonezero
