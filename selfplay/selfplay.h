#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <vector>

#include "core/thread_pool.h"
#include "env/game.h"
#include "nn/cache.h"
#include "search/gumbel/gumbel_search.h"
#include "selfplay/settings.h"
#include "selfplay/shard.h"

namespace stonezero {

// The search that these settings ask for, with noise.
GumbelConfig gumbel_config(const SelfPlayConfig& config);

// Plays shards, each with all its games in flight at once. Threads take turns at the games: each
// takes a group, searches one move in all its games with their leaves batched, and puts it back. A
// waiting game holds no tree, so the trees in use stay in a core's own cache.
//
// The oldest shard comes first, and threads that its last games cannot keep busy go on to the next.
// A shard depends on its net and its seed alone, never on the threads or the groups.
class SelfPlay {
 public:
  // `game` and `cache` must outlive this. `threads` is how many will call `work`.
  SelfPlay(const Game& game, SelfPlayConfig config, EvaluationCache& cache, int threads);

  // Adds a shard. Those with one `net` number share their answers in the cache.
  void begin(uint64_t seed, EvaluatorFactory make_evaluator, uint64_t net = 0);

  // No more shards will begin.
  void close();

  // Plays until the last shard after `close` has ended, `stop` is raised, or a thread has failed.
  void work(const std::atomic<bool>& stop);

  // So many threads rest from their next move on, leaving their cores to other work.
  void rest(int threads);

  // Whether `take` has its answer, after waiting for that up to so long.
  bool wait(std::chrono::milliseconds longest);

  // The oldest shard, or after a stop its finished games. Rethrows a thread's failure.
  Shard take();

 private:
  struct InFlight;
  struct Group;
  class Searcher;

  bool try_deal(Group& group);
  void hand_back(Group& group, std::unique_lock<std::mutex>& lock);
  bool ready() const;
  bool exhausted() const;

  const Game* game_;
  SelfPlayConfig config_;
  EvaluationCache* cache_;
  int threads_;

  std::mutex mutex_;  // guards the rest, and each shard's queue and counts
  std::condition_variable games_wait_;
  std::condition_variable shard_ended_;
  std::deque<std::shared_ptr<InFlight>> shards_;  // oldest first, until they are taken
  int busy_ = 0;                                  // threads that hold games
  int resting_ = 0;
  bool closed_ = false;
  bool halted_ = false;
  std::exception_ptr failure_;
};

// What plays a shard. All of it is the caller's.
struct SelfPlayWorkers {
  ThreadPool* pool;
  EvaluatorFactory make_evaluator;
  EvaluationCache* cache;
  const std::atomic<bool>* stop;  // once it is raised, unfinished games are dropped
};

// Plays one shard. Throws a RunError if a game does not end.
Shard play_shard(const Game& game, const SelfPlayConfig& config, uint64_t seed,
                 const SelfPlayWorkers& workers);

}  // namespace stonezero
