#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "env/game.h"
#include "nn/evaluator.h"
#include "search/selector.h"

namespace stonezero {

struct SearchConfig {
  int64_t simulations = 32;  // for each tree; the root's evaluation is not one
  size_t max_edges = 0;      // for each tree; 0 leaves room for any position
  // For training: a drawn game is worth this much times the game's margin. 0 is the real rules.
  float draw_margin = 0;
};

// What a finished game is worth.
FirstPlayerValue ending_value(const Game& game, StateRef state, Status status, float draw_margin);

// Grows many trees in step: gather one leaf from each, evaluate them together, accept the answers.
// It owns no threads and no net. A tree is done when its root is proven, its simulations are
// spent, or it is full.
class Search {
 public:
  // The game and the selector must outlive this.
  Search(const Game& game, const SearchConfig& config, Selector& selector, size_t trees = 1);

  // Starts the first trees afresh, on unfinished games. `randoms`, one for each root, is used
  // until the first accept.
  void start(StateSpan roots, std::span<Random> randoms);

  // Goes on with the first tree alone, from its part at this unfinished state. False if it has
  // none. Not for Gumbel selection, whose schedule needs a fresh root.
  bool resume(StateRef root);

  // Begins one simulation in each tree; false when all are done. Then evaluate the pending rows
  // of the leaves, which may be none, and accept.
  bool gather();
  const PositionBatch& leaves() const { return leaves_; }
  std::span<const uint32_t> pending() const { return pending_; }
  void accept(const Evaluations& evaluations);

  // Gather, evaluate and accept, once.
  bool step(Evaluator& evaluator);

  Tree& tree(size_t index) { return trees_[index]; }
  int64_t simulations(size_t index) const { return trees_[index].node(kRoot).visits - 1; }

 private:
  void select_leaves();
  bool wants_more(const Tree& tree) const;

  const Game* game_;
  SearchConfig config_;
  Selector* selector_;
  std::vector<Tree> trees_;
  std::vector<Walk> active_;  // one in each tree that is not done
  std::span<Random> randoms_;
  bool at_roots_ = false;

  std::vector<Walk> origins_;  // the leaves' parents; this and the next two are by row
  States states_;
  std::vector<Action> actions_;
  PositionBatch leaves_;
  Evaluations evaluations_;
  std::vector<uint32_t> pending_;
};

}  // namespace stonezero
