#include "selfplay/shard.h"

#include <algorithm>
#include <limits>

#include "core/error.h"

namespace stonezero {

SelfPlayStats& SelfPlayStats::operator+=(const SelfPlayStats& more) {
  games += more.games;
  first_player_wins += more.first_player_wins;
  draws += more.draws;
  payoffs += more.payoffs;
  simulations += more.simulations;
  evaluations += more.evaluations;
  cache_hits += more.cache_hits;
  seconds += more.seconds;
  return *this;
}

const GameEnd& Shard::game_of(const Sample& sample) const {
  const auto row = static_cast<uint32_t>(&sample - samples.data());
  return *std::ranges::upper_bound(games, row, {}, &GameEnd::samples);
}

void Shard::end_game(Result result, float payoff) {
  games.push_back({static_cast<uint32_t>(samples.size()), result, payoff});
  stats.payoffs += payoff;
  ++stats.games;
  stats.first_player_wins += result == Result::kFirstWins ? 1 : 0;
  stats.draws += result == Result::kDraw ? 1 : 0;
}

float solo_payoff(const GameRules& game, StateRef end) {
  return game.info().seats == 1 ? static_cast<float>(game.payoffs(end)[0]) : 0;
}

Shard join_shards(std::span<const Shard* const> shards) {
  size_t samples = 0;
  size_t entries = 0;
  for (const Shard* part : shards) {
    samples += part->samples.size();
    entries += part->entries.size();
  }
  if (entries > std::numeric_limits<uint32_t>::max()) {
    throw InputError("one shard cannot hold {} policy entries; the limit is 2^32", entries);
  }
  Shard whole;
  whole.samples.reserve(samples);
  whole.entries.reserve(entries);
  for (const Shard* part : shards) {
    for (GameEnd game : part->games) {
      game.samples += static_cast<uint32_t>(whole.samples.size());
      whole.games.push_back(game);
    }
    for (Sample sample : part->samples) {
      sample.first_entry += static_cast<uint32_t>(whole.entries.size());
      whole.samples.push_back(sample);
    }
    whole.entries.insert(whole.entries.end(), part->entries.begin(), part->entries.end());
    whole.shares.insert(whole.shares.end(), part->shares.begin(), part->shares.end());
    whole.stats += part->stats;
  }
  return whole;
}

}  // namespace stonezero
