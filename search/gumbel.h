// Gumbel AlphaZero (Danihelka and others, 2022), with the defaults of DeepMind's mctx.
#pragma once

#include <span>
#include <vector>

#include "search/selector.h"

namespace stonezero {

// Sequential halving: element i is how many visits the action of simulation i has had before it.
std::vector<uint16_t> halving_schedule(int actions, int simulations);

// The schedules for 1 to `considered` actions, which the selectors of many trees share.
struct GumbelPlan {
  GumbelPlan(int considered, int simulations, bool with_noise = true);
  std::vector<std::vector<uint16_t>> schedules;
  bool noise;  // without it, the likeliest actions are the ones considered
};

class GumbelSelector final : public Selector {
 public:
  // `plan` must outlive this.
  explicit GumbelSelector(const GumbelPlan& plan) : plan_(&plan) {}

  void begin(Tree& tree, Random& random) override;
  NodeId descend(Tree& tree) override;

  // The root edge to play.
  int choose(Tree& tree) const;

 private:
  int root_edge(Tree& tree);

  const GumbelPlan* plan_;
  std::span<const uint16_t> schedule_;
  std::vector<float> scores_;  // by root edge: Gumbel noise plus the logit
};

// The training target: the root's priors, sharpened by what the search found. `out` is by edge.
// Returns the value of following it.
FirstPlayerValue improved_policy(Tree& tree, std::span<float> out);

}  // namespace stonezero
