#pragma once

#include <span>
#include <vector>

#include "core/lanes.h"
#include "search/gumbel/tree.h"

namespace stonezero {

// Gumbel selection below the root. One node's choice is a long chain of dependent steps that ends
// in a branch nobody can predict. So all the trees go down a level at a time, four to a register.
class InteriorDescent {
 public:
  explicit InteriorDescent(float value_range) : value_range_(value_range) {}

  // As GumbelSelector::descend, from any nodes. A proven one is where its walk ends.
  void finish(std::span<Tree> trees, std::span<Walk> walks);

 private:
  // One tried edge of each of four nodes.
  struct Edges {
    Floats prior;
    Floats score;  // for the mover
    Floats visits;
    Ints playable;  // in range, and not a proven loss
  };

  void prepare(std::span<Tree> trees, size_t count);
  Ints choose(std::span<Tree> trees, Walk* const* four);

  float value_range_;  // as in LogitScaling
  std::vector<Walk*> going_;
  std::vector<Walk*> chosen_;
  std::vector<int> choices_;  // row for row with going_
  std::vector<Edges> edges_;
};

}  // namespace stonezero
