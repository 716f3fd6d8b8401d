#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "search/gumbel/forest.h"
#include "search/gumbel/gumbel.h"

namespace stonezero {

struct GumbelConfig {
  int simulations = 32;
  int root_moves = 8;
  float draw_margin = 0;  // as in ForestConfig
  bool noise = true;
  size_t batch = 64;  // the most positions in one run
  LogitScaling scaling{};
};

// One thread's Gumbel search of many positions at once, from start to verdict.
class GumbelSearch {
 public:
  // Its spans last until the next verdict is asked for.
  struct Verdict {
    Action action;                    // to play
    MoverValue value;                 // of following the policy
    std::span<const Action> actions;  // all the legal ones
    std::span<const float> policy;    // the improved policy, row for row with them
    int64_t simulations;
    SeatValue seats{};  // the value for every seat, unless it is a duel
  };

  // `game` must outlive this.
  GumbelSearch(const GameEncoding& game, const GumbelConfig& config);
  GumbelSearch(const GumbelSearch&) = delete;
  GumbelSearch& operator=(const GumbelSearch&) = delete;

  // Each root has a player to move, and its own stream. False if it was stopped.
  bool run(StateSpan roots, std::span<Random> randoms, Evaluator& evaluator,
           const std::atomic<bool>& stop);

  Verdict verdict(size_t root);

 private:
  int seats_;
  LogitScaling scaling_;
  GumbelSelector selector_;
  Forest forest_;
  std::vector<float> policy_;
};

}  // namespace stonezero
