// Where the training loop gets its shards: this machine's threads, or a cluster.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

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

// Plays what is on order in the background. Once a `stop` has cut a call short, it plays no more.
class ShardSource {
 public:
  virtual ~ShardSource() = default;

  // Returns when games can be played, or `stop` is raised.
  virtual void wait_until_ready(const std::atomic<bool>& /*stop*/) {}

  // Orders come in sequence.
  virtual void order(const ShardOrder& order, const std::atomic<bool>& stop) = 0;

  // Waits for the oldest shard on order. Once `stop` is raised, it may lack games.
  virtual Delivery take(const std::atomic<bool>& stop) = 0;

  // Leaves so many of this machine's cores to other work, until the next call.
  virtual void spare(int /*cores*/) {}
};

// Has a source spare some cores for as long as this lives.
class SparedCores {
 public:
  SparedCores(ShardSource& source, int cores) : source_(&source) { source.spare(cores); }
  ~SparedCores() { source_->spare(0); }
  SparedCores(const SparedCores&) = delete;
  SparedCores& operator=(const SparedCores&) = delete;

 private:
  ShardSource* source_;
};

// Plays each shard with the order's own net, on threads of this process.
class LocalSource final : public ShardSource {
 public:
  // Called for each new net, while the evaluators of earlier ones may be at work.
  using Loader = std::function<EvaluatorFactory(const std::shared_ptr<const Net>&)>;

  enum class Threads : uint8_t {
    kCompute,  // each fills a core
    kWait,     // they mostly wait for a device, so none needs to rest
  };

  LocalSource(SelfPlayPlan plan, int threads, Loader load, Threads kind = Threads::kCompute);
  ~LocalSource() override;

  void order(const ShardOrder& order, const std::atomic<bool>& stop) override;
  Delivery take(const std::atomic<bool>& stop) override;
  void spare(int cores) override;

 private:
  void halt();
  void join();

  SelfPlayPlan plan_;
  Loader load_;
  Threads kind_;
  EvaluationCache cache_;
  std::shared_ptr<const Net> net_;  // the newest, which `evaluators_` are of
  uint64_t nets_ = 0;
  EvaluatorFactory evaluators_;
  SelfPlay selfplay_;
  std::atomic<bool> halting_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace stonezero
