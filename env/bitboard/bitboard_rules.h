// The fast path of a game on at most 8x8 squares: it numbers its own actions, and gives them and
// its net's inputs as bitboards. docs/architecture.md says when that pays.
#pragma once

#include <array>
#include <concepts>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/random.h"
#include "env/bitboard/planes.h"
#include "env/include/stonezero/game.h"
#include "env/types.h"

namespace stonezero {

// No padding, because positions are compared and hashed as bytes.
template <class P>
concept CompactPosition = std::is_trivially_copyable_v<P> && sizeof(P) <= kSmallStateWords * 8 &&
                          sizeof(P) % 8 == 0 && std::has_unique_object_representations_v<P>;

// R is a game of <stonezero/game.h> with a `heuristic` and a `margin`. These take the place of its
// `moves` and `play`, and of all that would be derived from them. It may also have
// `wins_in_one(position)`, for GameRules::mark_wins_in_one.
template <class R>
concept BitboardRules =
    CompactPosition<typename R::Position> &&
    requires(const R rules, const R::Position position, Action action, Action* actions,
             FeatureWriter<R::kInfo.ranks, R::kInfo.files> features,
             PlaneWriter<R::kInfo.ranks, R::kInfo.files> planes, Random random) {
      { R::kInfo } -> std::convertible_to<GameInfo>;

      // Called on unfinished games only. A list function returns its length.
      { rules.legal_actions(position, actions) } -> std::same_as<int>;
      // The same actions, as the squares from which each kind is legal. Squares that a kind lacks
      // are ignored.
      {
        rules.legal_squares(position)
      } -> std::same_as<std::array<Bitboard, R::kActionKinds.size()>>;
      { rules.play(position, action) } -> std::same_as<typename R::Position>;
      { rules.move(position, action) } -> std::same_as<contract::Move>;
      // For alpha-beta's quiescence: the legal actions that change the heuristic sharply.
      { rules.tactical_actions(position, actions) } -> std::same_as<int>;

      // Both from the mover's side.
      rules.list_features(position, features);
      rules.observe(position, planes);
      // The same stones as the waiting player sees them. It is only ever observed.
      { rules.turned(position) } -> std::same_as<typename R::Position>;

      { rules.transform(position, 0) } -> std::same_as<typename R::Position>;
      { R::transform(action, 0) } -> std::same_as<Action>;
      { rules.draw_setup(random) } -> std::same_as<typename R::Position>;
    };

constexpr contract::Square square_of(int bit) { return {bit % 8, bit / 8}; }
constexpr int bit_of(contract::Square square) { return (8 * square.rank) + square.file; }

inline Bitboard squares_with(const contract::Board& board, contract::Stone stone) {
  Bitboard squares = 0;
  for (const contract::Square square : board.squares()) {
    if (board[square] == stone) squares |= bit(bit_of(square));
  }
  return squares;
}

template <BitboardRules R>
using ActionList = std::array<Action, R::kInfo.max_legal + kListSlack>;

template <CompactPosition P>
State pack(const P& position) {
  State state;
  std::memcpy(state.data(), &position, sizeof position);
  return state;
}

template <CompactPosition P>
void store(const P& position, uint64_t* state) {
  std::memcpy(state, &position, sizeof position);
}

template <CompactPosition P>
P unpack(StateRef state) {
  P position;
  std::memcpy(static_cast<void*>(&position), state.data(), sizeof position);
  return position;
}

template <CompactPosition P>
uint64_t hash(const P& position) {
  const auto words = std::bit_cast<std::array<uint64_t, sizeof(P) / 8>>(position);
  uint64_t sum = 0;
  for (size_t i = 0; i < sizeof(P) / 8; ++i) sum += mix64(words[i] + ((i + 1) * kGoldenGamma));
  return sum;
}

}  // namespace stonezero
