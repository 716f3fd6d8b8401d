#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "env/game_rules.h"

namespace stonezero {

struct PolicyEntry {
  static constexpr float kCertain = 65'535;

  Action action;
  uint16_t weight;  // a probability times kCertain
  bool operator==(const PolicyEntry&) const = default;
};

// Rounding and the entries left out make it a little less than kCertain.
inline float total_weight(std::span<const PolicyEntry> policy) {
  float total = 0;
  for (const PolicyEntry& entry : policy) total += static_cast<float>(entry.weight);
  return total;
}

// A position with its training targets. It is encoded for a net only when drawn.
struct Sample {
  State state;
  MoverValue value;
  uint32_t first_entry;  // in its shard
  uint16_t entries;      // none where an outcome is due
  Action action = 0;     // the one that was played
};

struct GameEnd {
  uint32_t samples;  // in this game and those before it
  Result result;
  float payoff = 0;  // of a solo game
  bool operator==(const GameEnd&) const = default;
};

struct SelfPlayStats {
  int64_t games = 0;
  int64_t first_player_wins = 0;
  int64_t draws = 0;
  double payoffs = 0;  // of solo games
  int64_t simulations = 0;
  int64_t evaluations = 0;  // by the net, so without the cache's hits
  int64_t cache_hits = 0;
  double seconds = 0;  // summed over the threads

  SelfPlayStats& operator+=(const SelfPlayStats& more);

  double cache_hit_rate() const {
    const int64_t lookups = cache_hits + evaluations;
    return lookups > 0 ? static_cast<double>(cache_hits) / static_cast<double>(lookups) : 0;
  }
};

// The samples of a set of whole games, game after game. It does not change once made.
struct Shard {
  std::span<const PolicyEntry> policy(const Sample& sample) const {
    return std::span(entries).subspan(sample.first_entry, sample.entries);
  }

  // The game that one of its own samples is in.
  const GameEnd& game_of(const Sample& sample) const;

  // Makes the samples since the last ending a game.
  void end_game(Result result, float payoff = 0);

  std::vector<Sample> samples;
  std::vector<float> shares;  // (samples, seats), as in Evaluations, or empty
  std::vector<PolicyEntry> entries;
  std::vector<GameEnd> games;
  SelfPlayStats stats;
};

// As a GameEnd holds it.
float solo_payoff(const GameRules& game, StateRef end);

// Throws an InputError past 2^32 policy entries.
Shard join_shards(std::span<const Shard* const> shards);

}  // namespace stonezero
