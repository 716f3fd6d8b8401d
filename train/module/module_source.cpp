#include "train/module/module_source.h"

namespace stonezero {

ModuleSource::ModuleSource(SelfPlayPlan plan, std::shared_ptr<RemoteModule> module)
    : plan_(std::move(plan)), module_(std::move(module)) {
  spread(plan_.config);
}

int ModuleSource::spread(SelfPlayConfig& config) {
  constexpr int kLargestBatch = 4096;
  config.group = std::min(config.games, kLargestBatch);
  return 1;
}

void ModuleSource::order(const ShardOrder& order, const std::atomic<bool>& /*stop*/) {
  numbers_.push_back(order.number);
}

Delivery ModuleSource::take(const std::atomic<bool>& stop) {
  const uint64_t seed = plan_.shard_seed(numbers_.front());
  numbers_.pop_front();
  ThreadPool alone(1);
  EvaluationCache cache(plan_.game->info(), plan_.config.cache_mb);
  return {play_shard(*plan_.game, plan_.config, seed,
                     {&alone, copies_of(module_->net()), &cache, &stop})};
}

}  // namespace stonezero
