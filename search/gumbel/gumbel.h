// Gumbel AlphaZero (Danihelka and others, 2022), with the defaults of DeepMind's mctx.
#pragma once

#include <span>
#include <vector>

#include "core/random.h"
#include "search/gumbel/gumbel_interior.h"
#include "search/gumbel/sigma.h"
#include "search/gumbel/tree.h"

namespace stonezero {

// Sequential halving: element i is how many visits the action of simulation i has had before it.
std::vector<uint16_t> halving_schedule(int actions, int simulations);

class GumbelSelector {
 public:
  // Halving starts from up to `considered` actions. Without noise, they are the likeliest ones.
  GumbelSelector(int considered, int simulations, bool noise = true, LogitScaling scaling = {});

  // Called once tree number `index` has its root evaluated.
  void begin(size_t index, Tree& tree, Random& random);

  // Takes each walk down from its unproven root, to a proven node or one whose next edge should be
  // tried. A walk does not depend on the others.
  void descend(std::span<Tree> trees, std::span<Walk> walks);

  // The root edge to play in tree number `index`.
  int choose(size_t index, Tree& tree) const;

 private:
  // One simulation's place in a schedule.
  struct Turn {
    uint16_t visits;  // that its action has had
    uint16_t left;    // turns for such actions, from this one on
    bool opens_round;
  };
  struct Root {
    std::span<const Turn> schedule;
    std::vector<float> scores;  // by edge: Gumbel noise plus the logit
    std::vector<uint16_t> due;  // the round's candidates, less those taken from the back
  };

  int root_edge(size_t index, Tree& tree);

  std::vector<std::vector<Turn>> schedules_;  // for 1, 2 and more actions
  bool noise_;
  LogitScaling scaling_;
  std::vector<Root> roots_;
  InteriorDescent interior_;
};

// The training target: the root's priors, sharpened by what the search found. `out` is by edge.
// Returns the value of following it.
FirstPlayerValue improved_policy(Tree& tree, std::span<float> out, LogitScaling scaling = {});

}  // namespace stonezero
