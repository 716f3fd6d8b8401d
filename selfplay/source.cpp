#include "selfplay/source.h"

namespace stonezero {

LocalSource::LocalSource(SelfPlayPlan plan, int threads, Loader load)
    : plan_(std::move(plan)),
      load_(std::move(load)),
      pool_(threads),
      cache_(plan_.game->info(), plan_.config.cache_mb) {}

Delivery LocalSource::play(const ShardOrder& order, const std::atomic<bool>& stop,
                           const std::function<void()>& learner_task) {
  if (order.net != net_) {
    evaluators_ = load_(order.net);
    net_ = order.net;
    cache_.clear();
  }
  return {play_shard(*plan_.game, plan_.config, plan_.shard_seed(order.number),
                     {&pool_, evaluators_, &cache_, &stop}, learner_task)};
}

}  // namespace stonezero
