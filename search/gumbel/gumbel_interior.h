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

  // As GumbelSelector::descend, from any nodes. A walk at a proven one, or at a root, ends there.
  void finish(std::span<Tree> trees, std::span<Walk> walks);

 private:
  // One tried edge of each of four nodes.
  struct Edges {
    Floats prior;
    Floats score;  // for the mover
    Floats visits;
    Ints playable;  // in range, and not a proven loss
  };

  struct Cursor {
    Walk* walk;
    Tree* tree;
    const Node* node;
  };

  template <class Wanted>
  size_t filter(size_t count, const Wanted& wanted, Cursor* out);
  void prepare(size_t count);
  Ints choose(const Cursor* four);

  float value_range_;  // as in LogitScaling
  std::vector<Cursor> going_;
  std::vector<Cursor> chosen_;
  std::vector<int> choices_;  // this and the next are row for row with going_
  std::vector<uint32_t> wanted_;
  std::vector<Edges> edges_;
};

}  // namespace stonezero
