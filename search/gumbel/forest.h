#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "env/game_encoding.h"
#include "nn/evaluator.h"
#include "search/gumbel/gumbel.h"
#include "search/gumbel/seat_tree.h"

namespace stonezero {

struct ForestConfig {
  int64_t simulations = 32;  // for each tree; the root's evaluation is not one
  // For training: a drawn game is worth this much times the game's margin. 0 is the real rules.
  float draw_margin = 0;
};

// What a finished game is worth.
FirstPlayerValue ending_value(const GameEncoding& game, StateRef state, Status status,
                              float draw_margin);

// Grows many trees in step: gather one leaf from each, evaluate them together, accept the answers.
// It owns no threads and no net. A tree is done when its root is proven, or its simulations
// are spent.
class Forest {
 public:
  // The game and the selector must outlive this.
  Forest(const GameEncoding& game, const ForestConfig& config, GumbelSelector& selector,
         size_t trees = 1);

  // Starts the first trees afresh, on unfinished games. `randoms`, one for each root, is used
  // until the first step, or with chance until the last.
  void start(StateSpan roots, std::span<Random> randoms);

  // One simulation in each tree. False when all are done.
  bool step(Evaluator& evaluator);

  Tree& tree(size_t index) { return trees_[index]; }
  const SeatTree* seat_tree(size_t index) const { return duel_ ? nullptr : &seat_trees_[index]; }
  int64_t simulations(size_t index) const { return trees_[index].node(kRoot).visits - 1; }

 private:
  bool gather();
  void select_leaves();
  void add_among_seats(uint32_t row, const SeatValue& value);
  bool wants_more(const Tree& tree) const;

  const GameEncoding* game_;
  ForestConfig config_;
  GumbelSelector* selector_;
  std::vector<Tree> trees_;
  bool duel_;
  std::vector<SeatTree> seat_trees_;  // one for each, unless it is a duel
  std::vector<Walk> active_;          // one in each tree that is not done
  std::span<Random> randoms_;
  bool at_roots_ = false;

  std::vector<Walk> origins_;  // the leaves' parents; this and the next two are by row
  States states_;
  std::vector<Action> actions_;
  PositionBatch leaves_;
  Evaluations evaluations_;
  std::vector<uint8_t> wins_in_one_;
  std::vector<uint32_t> pending_;
};

}  // namespace stonezero
