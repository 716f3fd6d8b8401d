// Part of <stonezero/game.h>: the two players, and how a game stands.
#pragma once

#include <cstdint>

namespace stonezero::contract {

enum class Player : std::uint8_t { kFirst, kSecond };
enum class Result : std::uint8_t { kNone, kFirstWins, kSecondWins, kDraw };

constexpr int index(Player player) { return static_cast<int>(player); }
constexpr Player other(Player player) { return static_cast<Player>(index(player) ^ 1); }
constexpr Result win_for(Player player) { return static_cast<Result>(1 + index(player)); }

}  // namespace stonezero::contract
