#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

#include "core/thread_pool.h"
#include "env/game.h"
#include "nn/cache.h"
#include "search/gumbel/gumbel_search.h"
#include "selfplay/settings.h"
#include "selfplay/shard.h"

namespace stonezero {

// The search that these settings ask for, with noise.
GumbelConfig gumbel_config(const SelfPlayConfig& config);

// What plays a shard. All of it is the caller's.
struct SelfPlayWorkers {
  ThreadPool* pool;
  EvaluatorFactory make_evaluator;
  EvaluationCache* cache;
  const std::atomic<bool>* stop;  // once it is raised, unfinished games are dropped
};

// Plays a shard's games, all in flight at once. The shard depends on the net and the seed alone,
// never on the threads or the groups. This thread runs `learner_task` before it joins in.
// Throws a RunError if a game does not end.
Shard play_shard(const Game& game, const SelfPlayConfig& config, uint64_t seed,
                 const SelfPlayWorkers& workers, const std::function<void()>& learner_task = {});

}  // namespace stonezero
