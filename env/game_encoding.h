#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "env/game_rules.h"
#include "env/position_batch.h"

namespace stonezero {

// A game's rules, with its positions as a net sees them. This is all that a search knows of a game.
class GameEncoding : public GameRules, public FeatureSource {
 public:
  // Batches. Each span or array has one row for each state.
  virtual void describe(StateSpan states, PositionBatch& out) const = 0;
  virtual void observe(StateSpan states, uint8_t* planes) const = 0;
  virtual void legal_masks(StateSpan states, uint8_t* masks) const = 0;
  // A byte for every feature, of unfinished games. `masks` has their legal actions, which are not
  // listed again: a state that a symmetry has turned has lost the history that forbade some.
  virtual void write_features(StateSpan states, const uint8_t* masks, uint8_t* rows) const = 0;
  virtual void transform(MutableStateSpan states, const uint8_t* symmetries) const = 0;

  virtual void observe_as(StateRef state, Player viewer, uint8_t* planes) const = 0;

  // Element a is what action a becomes under the symmetry.
  virtual std::span<const Action> action_map(int symmetry) const = 0;

  // A bit for each symmetry, but for those `skipped`, under which this step would go otherwise. A
  // game file's are guessed from random games.
  virtual uint32_t false_symmetries(StateRef /*state*/, Action /*legal_action*/,
                                    uint32_t /*skipped*/) const {
    return 0;
  }

  // For each square, as `viewer` sees it under the symmetry: 1 for their stone, -1 for an
  // opponent's, and otherwise 0. The game may be over.
  virtual void owners(StateRef state, Player viewer, uint8_t symmetry, int8_t* out) const = 0;

 protected:
  GameEncoding(std::shared_ptr<const RuleBook> book, const GameInfo& info)
      : GameRules(std::move(book), info) {}
};

}  // namespace stonezero
