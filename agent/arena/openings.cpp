#include "agent/arena/openings.h"

#include <set>

#include "agent/bots/state_hash.h"

namespace stonezero {
namespace {

constexpr uint64_t kEnoughOpenings = 2000;
constexpr int kLongestDefaultOpening = 8;
constexpr int kTriesForANewOpening = 20;

int default_length(const Game& game, StateRef start) {
  int length = 1;
  while (length < kLongestDefaultOpening && game.perft(start, length) < kEnoughOpenings) ++length;
  return length;
}

}  // namespace

States pick_openings(const Game& game, StateSpan starts, int moves, int pairs, uint64_t seed) {
  const State new_game = game.initial_state();
  const bool free_length = moves < 0 && starts.empty();
  int length = free_length ? default_length(game, new_game) : std::max(moves, 0);
  if (starts.empty()) starts = only(new_game);

  Random random(seed);
  States openings;
  std::set<uint64_t> seen;
  for (int pair = 0; pair < pairs; ++pair) {
    State opening;
    bool fresh = false;
    for (int tries = 0; tries < kTriesForANewOpening && !fresh; ++tries) {
      opening = game.random_opening(starts[pair % starts.size()], length, random);
      fresh = seen.insert(hash_of(opening)).second;
    }
    openings.push_back(opening);
    // The openings of this length are used up, and a repeat would count the same games again.
    if (!fresh && free_length && length < kLongestDefaultOpening) ++length;
  }
  return openings;
}

}  // namespace stonezero
