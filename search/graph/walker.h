// Monte Carlo graph search, with AlphaZero's PUCT rule.
#pragma once

#include <memory>
#include <vector>

#include "core/lanes.h"
#include "env/game_encoding.h"
#include "nn/evaluator.h"
#include "search/graph/graph.h"
#include "search/graph/settings.h"

namespace stonezero {

// Runs one thread's simulations in a graph, which other walkers may share.
//
// A visit is counted on the way down, which turns other threads aside, and is never taken back: a
// walker that meets another at a leaf takes another edge or waits. So every simulation ends in a
// new node or a proven one, and is backed up.
class alignas(64) Walker {
 public:
  // The first two must outlive this.
  Walker(const GameEncoding& game, Graph& graph, std::unique_ptr<Evaluator> evaluator,
         const SearchSettings& settings);

  Evaluator& evaluator() { return *evaluator_; }

  // Begins the graph again, at an unfinished game. No other walker may be at work.
  void start(StateRef root, std::span<const Action> among = {});

  // The root must be unproven when the search begins, and the graph must have room for a node from
  // each walker. Without `alone`, other walkers may be at work.
  void simulate(bool alone, bool widen = false);  // with `widen`, by the root's next untried action

 private:
  // A node on the way down: its verdict and its other children, summed by their visits.
  struct Step {
    Floats others;
    Graph::Node* node;
    float visits;  // of the edge that was taken
  };
  struct Choice {
    int edge;      // `children` for the untried one
    int fallback;  // the best of the tried, or -1
  };

  // Sums all the children into `step`.
  Choice select(const Graph::Node& node, int children, Step& step);
  Graph::Id grow(Graph::Id parent, bool& is_new);
  Graph::Id find_or_add(uint32_t ply, bool& is_new);
  void back_up(const Graph::Node* leaf);
  void try_to_prove(Graph::Node& node) const;

  // In a game that is no duel. walker_seats.cpp has them.
  Choice select_move(const Graph::Node& node, int children) const;
  Choice select_outcome(const Graph::Node& node, int children) const;
  Graph::Id add_among_seats(uint64_t key, uint32_t ply);
  void back_up_among_seats();

  const GameEncoding* game_;
  Graph* graph_;
  std::unique_ptr<Evaluator> evaluator_;
  float exploration_;
  float fpu_reduction_;
  float temperature_;
  uint32_t ply_step_;
  bool duel_;
  float span_ = 1;  // as value_span gives it for the root
  std::vector<Step> path_;
  Buffer<Floats> seen_;  // each child's term as selection saw it; another thread may change it
  States state_;         // one
  PositionBatch batch_;
  Evaluations answer_;
  std::vector<std::pair<float, Outcome>> drawn_;
};

}  // namespace stonezero
