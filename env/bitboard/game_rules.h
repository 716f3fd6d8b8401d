// What a game must provide. docs/adding-a-game.md walks through it.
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
#include "env/rule_options.h"
#include "env/types.h"

namespace stonezero {

// No padding, because positions are compared and hashed as bytes.
template <class P>
concept CompactPosition = std::is_trivially_copyable_v<P> && sizeof(P) <= kSmallStateWords * 8 &&
                          sizeof(P) % 8 == 0 && std::has_unique_object_representations_v<P>;

template <class R>
concept GameRules =
    CompactPosition<typename R::Position> && std::constructible_from<R, const RuleOptions&> &&
    requires(const R rules, const R::Position position, Action action, Action* actions,
             FeatureWriter<R::kInfo.ranks, R::kInfo.files> features,
             PlaneWriter<R::kInfo.ranks, R::kInfo.files> planes, Random random,
             std::string_view text) {
      { R::kInfo } -> std::convertible_to<GameInfo>;
      { R::kOptions } -> std::convertible_to<std::span<const RuleSpec>>;

      { rules.initial() } -> std::same_as<typename R::Position>;
      { rules.player(position) } -> std::same_as<Player>;
      { rules.result(position) } -> std::same_as<Result>;
      // Called on unfinished games only. A list function returns its length.
      { rules.legal_actions(position, actions) } -> std::same_as<int>;
      // The same actions, as the squares from which each kind is legal. Squares that a kind lacks
      // are ignored.
      {
        rules.legal_squares(position)
      } -> std::same_as<std::array<Bitboard, R::kActionKinds.size()>>;
      { rules.play(position, action) } -> std::same_as<typename R::Position>;

      // Both from the mover's side.
      rules.features(position, features);
      rules.observe(position, planes);
      // The same stones as the waiting player sees them. It is only ever observed.
      { rules.turned(position) } -> std::same_as<typename R::Position>;

      { rules.transform(position, 0) } -> std::same_as<typename R::Position>;
      { R::transform(action, 0) } -> std::same_as<Action>;

      { rules.parse(text) } -> std::same_as<typename R::Position>;
      { rules.text(position) } -> std::same_as<std::string>;
      { rules.move_text(position, action) } -> std::same_as<std::string>;
      { rules.summary(position) } -> std::same_as<std::string>;

      // For training: a varied start, and the mover's lead in (-1, 1).
      { rules.random_setup(random) } -> std::same_as<typename R::Position>;
      { rules.margin(position) } -> std::same_as<float>;

      // For the baseline: the mover's advantage at about 100 a stone, and the legal actions
      // that change it sharply.
      { rules.heuristic(position) } -> std::same_as<int>;
      { rules.tactical_actions(position, actions) } -> std::same_as<int>;
    };

template <GameRules R>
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
