#include "search/seat_value.h"

#include <cmath>

namespace stonezero {

SeatValue SeatValue::at_end(const GameRules& game, StateRef state, Result result) {
  SeatValue value;
  std::ranges::transform(game.payoffs(state), value.parts.begin(),
                         [](double payoff) { return static_cast<float>(payoff); });
  value.parts[kDraw] = result == Result::kDraw ? 1 : 0;
  return value;
}

SeatValue SeatValue::from(const GameRules& game, StateRef state, Player mover,
                          const Evaluations& answers, size_t row) {
  const int seats = game.info().seats;
  const MoverValue own = answers.values[row];
  SeatValue value;
  if (seats == 1) {
    value.parts[0] = static_cast<float>(game.payoffs(state)[0]) + own.score;
  } else if (seats == 2) {
    value.parts[index(mover)] = (1 + own.score) / 2;
    value.parts[index(other(mover))] = (1 - own.score) / 2;
    value.parts[kDraw] = own.draw;
  } else {
    for (int later = 0; later < seats; ++later, mover = player_after(mover, seats)) {
      value.parts[index(mover)] = answers.shares[(row * seats) + later];
    }
  }
  return value;
}

float value_span(const GameRules& game, StateRef root, const SeatValue& value) {
  if (game.info().seats > 1) return 0.5F;
  const float to_come = value.parts[0] - static_cast<float>(game.payoffs(root)[0]);
  return std::max(std::abs(to_come), game.info().payoff_unit / 2);
}

void Backup::add(const SeatValue& value, Result proven, float weight) {
  if (status_.chance) {
    for (size_t i = 0; i < mean_.parts.size(); ++i) {
      mean_.parts[i] += weight * (value.parts[i] - net_.parts[i]);
    }
  } else {
    mean_.move_toward(value, weight / (weight_ += weight));
  }
  if (proven == Result::kNone) {
    all_proven_ = false;
    return;
  }
  if (!status_.chance && equals_ > 0) {
    constexpr float kRounding = 1e-6F;
    const float best = best_.of(status_.player);
    const float gain = value.of(status_.player) - best;
    if (std::abs(gain) > kRounding * std::max(1.0F, std::abs(best))) {
      if (gain < 0) return;
      equals_ = 0;
    }
  }
  result_ = ++equals_ == 1 || result_ == proven ? proven : Result::kOver;
  if (equals_ == 1) best_ = value;
  best_.move_toward(value, 1 / static_cast<float>(equals_));
}

Result Backup::proven(bool all_tried) const {
  const bool wins = !status_.chance && result_ == win_for(status_.player);
  return wins || (all_tried && all_proven_) ? result_ : Result::kNone;
}

}  // namespace stonezero
