#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <vector>

#include "env/game.h"
#include "nn/cache.h"
#include "selfplay/shard.h"

namespace stonezero {

// docs/configuration.md explains each field.
struct SelfPlayConfig {
  int games = 2048;
  int simulations = 32;
  int root_moves = 8;
  int opening_moves = 10;
  double setup_share = 0;
  double draw_margin = 0;
  double value_lambda = 0.9;
};

// Plays one shard's games, all in flight at once. Threads take turns at them: each takes a group,
// searches one move in all its games with their leaves batched, and puts it back. A waiting game
// holds no tree, so the trees in use stay in a core's own cache.
// The shard depends on the net and the seed alone, never on the threads.
class SelfPlay {
 public:
  static constexpr size_t kGroup = 64;

  // `game` must outlive this. `threads` is how many will share the work.
  SelfPlay(const Game& game, const SelfPlayConfig& config, uint64_t seed, int threads);

  // Plays until no game waits or `stop` is raised. Any thread may join in, with its own evaluator.
  void work(Evaluator& evaluator, EvaluationCache& cache, const std::atomic<bool>& stop);

  // The finished games. Call once, after all work has returned.
  Shard finish();

 private:
  struct Match {
    State state;
    Random random;
    Result result = Result::kNone;
    std::vector<Sample> samples;  // their values are the search's until the game ends
    std::vector<PolicyEntry> entries;
  };
  class Worker;

  void exchange(std::vector<Match*>& group);
  void conclude(Match& match, Status status) const;

  const Game* game_;
  SelfPlayConfig config_;
  size_t threads_;
  std::vector<Match> matches_;

  std::mutex mutex_;  // guards the rest
  std::deque<Match*> waiting_;
  size_t unfinished_;
  SelfPlayStats stats_;
};

}  // namespace stonezero
