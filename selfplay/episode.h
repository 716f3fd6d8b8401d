#pragma once

#include "env/game.h"
#include "search/gumbel/gumbel_search.h"
#include "selfplay/settings.h"
#include "selfplay/shard.h"

namespace stonezero {

// A self-play game in flight.
struct Episode {
  // All its chance comes from the stream `seed`.
  Episode(const Game& game, const SelfPlayConfig& config, uint64_t seed);

  bool over() const { return !shard.games.empty(); }

  // Records the search's verdict as a sample, and plays its action and any outcomes after it.
  // Throws a RunError if the game does not end.
  void play(const Game& game, const SelfPlayConfig& config, const GumbelSearch::Verdict& verdict);

  Random random;
  State state;
  Shard shard;                      // its values are the search's until the game ends
  std::vector<SeatValue> searched;  // for each of its moves, unless it is a duel
};

}  // namespace stonezero
