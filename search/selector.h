#pragma once

#include <span>

#include "core/random.h"
#include "search/tree.h"

namespace stonezero {

// A place in one of a search's trees.
struct Walk {
  uint32_t tree;
  NodeId node;
};

// A rule for spending the simulations of a search's trees.
class Selector {
 public:
  virtual ~Selector() = default;

  // Called once tree number `index` has its root evaluated.
  virtual void begin(size_t index, Tree& tree, Random& random) = 0;

  // Takes each walk down from its unproven root, to a proven node or one whose next edge should be
  // tried. A walk does not depend on the others, but they may be put in another order.
  virtual void descend(std::span<Tree> trees, std::span<Walk> walks) = 0;
};

}  // namespace stonezero
