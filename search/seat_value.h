// Values in a game that is no duel, and how both searches back them up.
#pragma once

#include <array>

#include "env/game_rules.h"
#include "nn/evaluator.h"

namespace stonezero {

// What each seat can expect at the end: its share of the win, or a solo game's whole payoff.
struct SeatValue {
  static constexpr int kDraw = kMostSeats;  // the place of a draw's chance

  static SeatValue at_end(const GameRules& game, StateRef state, Result result);
  static SeatValue from(const GameRules& game, StateRef state, Player mover,
                        const Evaluations& answers, size_t row);

  float of(Player player) const { return parts[index(player)]; }
  MoverValue for_mover(Player mover, int seats) const {
    if (seats == 1) return {parts[0]};
    return {(2 * of(mover)) - 1, seats == 2 ? parts[kDraw] : 0};
  }
  void move_toward(const SeatValue& target, float share) {
    for (size_t i = 0; i < parts.size(); ++i) parts[i] += share * (target.parts[i] - parts[i]);
  }

  std::array<float, 8> parts{};
};

// The difference in value that a search from here should take as it takes a win against a draw.
float value_span(const GameRules& game, StateRef root, const SeatValue& value);

// Makes a node's value from its net's and its tried children's.
class Backup {
 public:
  Backup(Status status, const SeatValue& net) : status_(status), net_(net), mean_(net) {}

  // `proven` is kNone for a child whose value is not exact, and kOver for one whose value is, but
  // which has no single result. `weight` is an outcome's probability, or a move's visits.
  void add(const SeatValue& value, Result proven, float weight);

  // An outcome that has not been tried counts at the net's value.
  const SeatValue& mean() const { return mean_; }
  // As a child's above, given whether every child was added.
  Result proven(bool all_tried) const;
  const SeatValue& exact() const { return status_.chance ? mean_ : best_; }  // once it is proven

 private:
  Status status_;
  SeatValue net_;
  SeatValue mean_;
  float weight_ = 1;
  SeatValue best_;  // the mean of the proven moves that are best for the mover
  int equals_ = 0;  // how many those are, or the proven outcomes
  Result result_ = Result::kNone;
  bool all_proven_ = true;
};

}  // namespace stonezero
