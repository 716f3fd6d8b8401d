#pragma once

#include "core/random.h"
#include "search/tree.h"

namespace stonezero {

// A rule for spending one tree's simulations and choosing its move.
class Selector {
 public:
  virtual ~Selector() = default;

  // Called once the root has been evaluated.
  virtual void begin(Tree& tree, Random& random) = 0;

  // Walks down from an unproven root, to a proven node or one whose next edge should be tried.
  virtual NodeId descend(Tree& tree) = 0;
};

}  // namespace stonezero
