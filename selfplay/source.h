// Where the training loop gets its shards: this machine's threads, or a cluster.
#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "nn/net.h"
#include "selfplay/selfplay.h"

namespace stonezero {

struct ShardOrder {
  int64_t number;  // within the run; it picks the games' random streams
  int version;     // of the net: the iterations that it has been trained for
  std::shared_ptr<const Net> net;
};

struct Delivery {
  Shard shard;
  int staleness = 0;  // the order's version less that of the net which played it
  int workers = 0;    // on a cluster, those who played some of it
};

// What all the shards of a run share.
struct SelfPlayPlan {
  std::shared_ptr<const Game> game;
  SelfPlayConfig config;
  uint64_t seed;

  uint64_t shard_seed(int64_t number) const { return substream(seed, number); }
};

class ShardSource {
 public:
  virtual ~ShardSource() = default;

  // Returns when games can be played, or `stop` is raised.
  virtual void wait_until_ready(const std::atomic<bool>& /*stop*/) {}

  // Orders come in sequence. `learner_task`, if any, runs meanwhile on this thread. Once `stop` is
  // raised, the shard may lack games.
  virtual Delivery play(const ShardOrder& order, const std::atomic<bool>& stop,
                        const std::function<void()>& learner_task) = 0;
};

// Plays each shard with the order's own net, on threads of this process.
class LocalSource final : public ShardSource {
 public:
  // Called for each new net, while none of its earlier evaluators exists.
  using Loader = std::function<EvaluatorFactory(const std::shared_ptr<const Net>&)>;

  LocalSource(SelfPlayPlan plan, int threads, Loader load);

  Delivery play(const ShardOrder& order, const std::atomic<bool>& stop,
                const std::function<void()>& learner_task) override;

 private:
  SelfPlayPlan plan_;
  Loader load_;
  ThreadPool pool_;
  EvaluationCache cache_;
  std::shared_ptr<const Net> net_;  // that the cache and the evaluators are of
  EvaluatorFactory evaluators_;
};

}  // namespace stonezero
