// Players, and what the end of a game gives each.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "env/include/stonezero/player.h"

namespace stonezero {

using contract::index;
using contract::nth_player;
using contract::other;
using contract::Player;
using contract::player_after;
using contract::Result;
using contract::win_for;

constexpr int kMostSeats = 6;

// By seat: shares of a win, which sum to 1, or a solo game's score.
using Payoffs = std::array<double, kMostSeats>;

// A bit for each player who wins, or shares the win.
constexpr int winners_of(Result result, int seats = kMostSeats) {
  return ((1 << seats) - 1) & (result == Result::kDraw ? -1 : static_cast<int>(result));
}

// The one form that a result has outside a game's own code.
constexpr Result result_for(int winners, int seats) {
  if (winners == 0) return Result::kOver;
  if ((winners & (winners - 1)) == 0) return static_cast<Result>(winners);
  return winners == (1 << seats) - 1 ? Result::kDraw : static_cast<Result>(winners | 64);
}

// The others share the win.
constexpr Result loss_for(Player player, int seats) {
  return result_for(((1 << seats) - 1) & ~(1 << index(player)), seats);
}

// +1 for a win alone, -1 where only others win, and otherwise 0.
constexpr int reward(Result result, Player player) {
  if (result == win_for(player)) return 1;
  const int winners = winners_of(result);
  return winners != 0 && (winners >> index(player) & 1) == 0 ? -1 : 0;
}

Payoffs shares_of(Result result, int seats);  // all 0 where nobody has won

// For an environment of two or more seats: 1 for a win, 0 for a draw, and 0 in sum.
constexpr double zero_sum_reward(double share, int seats) {
  return ((share * seats) - 1) / (seats - 1);
}

// "none", "draw", "over", "p1win" to "p6win", or a shared win such as "p1p3win".
std::string result_name(Result result);
std::optional<Result> parse_result(std::string_view name, int seats);

}  // namespace stonezero
