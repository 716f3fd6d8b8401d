// Exact values of small games that are no duels. It lists every position that play can reach, and
// then each mover maximizes their own payoff, and picks at random among equal moves.
#pragma once

#include <vector>

#include "search/solver/solver.h"

namespace stonezero {

struct Expectation {
  Result result = Result::kNone;  // if it gave up; a win that is certain; otherwise kOver
  Payoffs payoffs{};
  std::vector<Action> best;  // none where an outcome is due
};

// "expected" in place of kOver.
std::string expectation_name(Result result);

class Expectimax {
 public:
  // `game` must outlive this. The budget's nodes are positions.
  Expectimax(const GameRules& game, Budget budget, int64_t megabytes = Solver::kDefaultMegabytes)
      : game_(&game), budget_(std::move(budget)), most_bytes_(megabytes << 20) {}

  Expectation solve(StateRef state);  // only once
  int64_t positions() const { return std::ssize(nodes_); }
  Solver::Limit limit_met() const { return limit_; }  // kLength: values that never settle

 private:
  using Id = uint32_t;  // in the order of discovery
  static constexpr Id kSolved = UINT32_MAX;

  struct Node {
    uint32_t first_edge;
    uint16_t edges;
    uint16_t followed;
    Id earliest;  // of the unsolved nodes that it is known to reach, or kSolved
    Status status;
  };
  struct Edge {
    double probability;
    Id child;
    Action action;
  };

  std::span<const Edge> edges_of(Id id) const {
    return {&edges_[nodes_[id].first_edge], nodes_[id].edges};
  }
  double* value(Id id) { return &values_[size_t{id} * game_->info().seats]; }
  Id& slot_of(StateRef state);
  Id add(StateRef state);
  void follow(std::vector<Id>& line);
  void settle(Id first);
  double update(Id id);
  bool exhausted();

  const GameRules* game_;
  Budget budget_;
  size_t most_bytes_;
  Stopwatch clock_;
  Solver::Limit limit_ = Solver::Limit::kNone;
  States states_;  // this and the next two are by node
  std::vector<Node> nodes_;
  std::vector<double> values_;  // (nodes, seats)
  std::vector<Edge> edges_;
  std::vector<Id> table_;  // open addressing; kSolved is an empty slot
  std::vector<Id> unsolved_;
};

}  // namespace stonezero
