// Part of <stonezero/game.h>: the players, and how a game stands.
#pragma once

#include <cstdint>

namespace stonezero::contract {

enum class Player : std::uint8_t { kFirst, kSecond, kThird, kFourth, kFifth, kSixth };

// A win has the winner's bit. In a draw, all the players share the win. kOver ends a solo game
// that is not won, or that has a score.
enum class Result : std::uint8_t {
  kNone = 0,
  kFirstWins = 1,
  kSecondWins = 2,
  kDraw = 3,
  kOver = 128
};

constexpr int index(Player player) { return static_cast<int>(player); }
constexpr Player other(Player player) { return static_cast<Player>(index(player) ^ 1); }  // of two
constexpr Player nth_player(int number) { return static_cast<Player>(number); }           // from 0
constexpr Player player_after(Player player, int players) {
  return nth_player(index(player) + 1 < players ? index(player) + 1 : 0);
}

constexpr Result win_for(Player player) { return static_cast<Result>(1 << index(player)); }

// A win that both sides' winners share. A further bit tells two of several from a draw.
constexpr Result operator|(Result a, Result b) {
  if (a == Result::kDraw || b == Result::kDraw) return Result::kDraw;
  const int winners = static_cast<int>(a) | static_cast<int>(b);
  return static_cast<Result>((winners & (winners - 1)) == 0 ? winners : winners | 64);
}
constexpr Result& operator|=(Result& a, Result b) { return a = a | b; }

}  // namespace stonezero::contract
