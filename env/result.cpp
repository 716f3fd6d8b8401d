#include "env/result.h"

#include <bit>

namespace stonezero {

Payoffs shares_of(Result result, int seats) {
  const unsigned winners = winners_of(result, seats);
  Payoffs shares{};
  for (int seat = 0; seat < seats; ++seat) {
    if ((winners >> seat & 1) != 0) shares[seat] = 1.0 / std::popcount(winners);
  }
  return shares;
}

std::string result_name(Result result) {
  if (result == Result::kNone) return "none";
  if (result == Result::kDraw) return "draw";
  if (result == Result::kOver) return "over";
  std::string name;
  for (int seat = 0; seat < kMostSeats; ++seat) {
    if ((winners_of(result) >> seat & 1) != 0) name += {'p', static_cast<char>('1' + seat)};
  }
  return name + "win";
}

std::optional<Result> parse_result(std::string_view name, int seats) {
  if (name == result_name(Result::kNone)) return Result::kNone;
  for (int winners = seats == 1 ? 0 : 1; winners < 1 << seats; ++winners) {
    if (name == result_name(result_for(winners, seats))) return result_for(winners, seats);
  }
  return std::nullopt;
}

}  // namespace stonezero
