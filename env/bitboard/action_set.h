// A position's legal actions as one bit for each action number.
#pragma once

#include <array>
#include <span>
#include <utility>

#include "core/bit_ops.h"
#include "env/bitboard/action_kinds.h"
#include "env/bitboard/bitboard_rules.h"

namespace stonezero {

template <BitboardRules R, Isa Set>
class ActionSet {
 public:
  static constexpr int kActions = R::kInfo.actions;
  static constexpr int kWords = R::kInfo.action_words();
  static_assert(kActions == first_action(R::kActionKinds, R::kActionKinds.size()));

  ActionSet() = default;

  // The game must be unfinished.
  ActionSet(const R& rules, const R::Position& position) {
    const auto squares = rules.legal_squares(position);
    [&]<size_t... Kinds>(std::index_sequence<Kinds...>) {
      (add<Kinds>(squares[Kinds]), ...);
    }(std::make_index_sequence<R::kActionKinds.size()>());
  }

  bool contains(Action action) const {
    return action < kActions && has(words_[action / 64], action % 64);
  }

  // Uniform over the actions, of which there must be one. It has no branches to mispredict.
  static Action draw(const uint64_t* words, Random& random) {
    std::array<int, kWords + 1> before{};
    for (int i = 0; i < kWords; ++i) before[i + 1] = before[i] + count(words[i]);
    const int chosen = random.below(before[kWords]);
    int word = 0;
    for (int i = 1; i < kWords; ++i) word += before[i] <= chosen ? 1 : 0;
    return static_cast<Action>((64 * word) + Ops::select(words[word], chosen - before[word]));
  }

  void write_words(uint64_t* out) const {
    for (int i = 0; i < kWords; ++i) out[i] = words_[i];
  }

  void write_mask(uint8_t* out) const {
    for (int i = 0; i + 1 < kWords; ++i, out += 64) Ops::template expand<64>(words_[i], out);
    Ops::template expand<kActions - (64 * (kWords - 1))>(words_.back(), out);
  }

 private:
  using Ops = BitOps<Set>;

  template <size_t Kind>
  void add(Bitboard squares) {
    constexpr Bitboard kPossible = R::kActionKinds[Kind];
    constexpr int kFirst = first_action(R::kActionKinds, Kind);
    const uint64_t bits = Ops::template extract<kPossible>(squares);
    words_[kFirst / 64] |= bits << (kFirst % 64);
    if constexpr ((kFirst % 64) + count(kPossible) > 64) {
      words_[(kFirst / 64) + 1] |= bits >> (64 - (kFirst % 64));
    }
  }

  std::array<uint64_t, kWords> words_{};
};

}  // namespace stonezero
