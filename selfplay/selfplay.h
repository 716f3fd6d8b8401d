#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

#include "core/thread_pool.h"
#include "env/game.h"
#include "nn/cache.h"
#include "selfplay/shard.h"

namespace stonezero {

// docs/configuration.md explains the fields. part.cpp lists those that a cluster's workers get.
struct SelfPlayConfig {
  int games = 2048;
  int simulations = 32;
  int root_moves = 8;
  int opening_moves = 10;
  double setup_share = 0;
  double draw_margin = 0;
  double value_lambda = 0.9;
  size_t group = 64;  // games that a thread searches together, so the most leaves in a batch
  double prior_temperature = 1;
  double value_range = 1e-8;
  int first_game = 0;  // above 0 for a later part of a shard
};

// What plays a shard. All of it is the caller's.
struct SelfPlayWorkers {
  ThreadPool* pool;
  EvaluatorFactory make_evaluator;
  EvaluationCache* cache;
  const std::atomic<bool>* stop;  // once it is raised, unfinished games are dropped
};

// Plays a shard's games, all in flight at once. The shard depends on the net and the seed alone,
// never on the threads or the groups. This thread runs `beside` before it joins in.
Shard play_shard(const Game& game, const SelfPlayConfig& config, uint64_t seed,
                 const SelfPlayWorkers& workers, const std::function<void()>& beside = {});

}  // namespace stonezero
