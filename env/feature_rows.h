// A net's features with a byte for each, as nets outside StoneZero take them.
#pragma once

#include <cstdint>

#include "env/game.h"

namespace stonezero {

// Every Game has this part too.
class FeatureRows {
 public:
  static const FeatureRows& of(const Game& game) { return dynamic_cast<const FeatureRows&>(game); }

  // (states, features), with 1 for those that `list_features` lists. The games are unfinished.
  // `masks` has their legal actions, which are not listed again: a state that a symmetry has turned
  // has lost the history that forbade some.
  virtual void write_features(StateSpan states, const uint8_t* masks, uint8_t* rows) const = 0;

 protected:
  ~FeatureRows() = default;
};

}  // namespace stonezero
