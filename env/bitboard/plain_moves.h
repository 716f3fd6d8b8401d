// Gives a game with the bitboard fast path the contract's own `moves` and `play`, for `check`.
#pragma once

#include <algorithm>

#include "env/bitboard/bitboard_rules.h"

namespace stonezero {

inline void add_to(contract::MoveList& list, const contract::Move& move) {
  if (move.is_place()) {
    list.place(move.to);
  } else if (move.is_step()) {
    list.step(move.from, move.to);
  } else {
    list.named(move.name);
  }
}

template <BitboardRules R>
struct WithPlainMoves : R {
  using R::R;
  using Position = R::Position;

  void moves(const Position& position, contract::MoveList& list) const {
    ActionList<R> actions{};
    for (const Action action : legal(position, actions)) add_to(list, R::move(position, action));
  }

  Position play(const Position& position, contract::Move chosen) const {
    ActionList<R> actions{};
    const auto move_of = [&](Action action) { return R::move(position, action); };
    return R::play(position, *std::ranges::find(legal(position, actions), chosen, move_of));
  }

 private:
  std::span<const Action> legal(const Position& position, ActionList<R>& actions) const {
    return std::span(actions).first(R::legal_actions(position, actions.data()));
  }
};

}  // namespace stonezero
