#include "selfplay/source.h"

namespace stonezero {

LocalSource::LocalSource(SelfPlayPlan plan, int threads, Loader load, Threads kind)
    : plan_(std::move(plan)),
      load_(std::move(load)),
      kind_(kind),
      cache_(plan_.game->info(), plan_.config.cache_mb),
      selfplay_(*plan_.game, plan_.config, cache_, threads) {
  try {
    for (int i = 0; i < threads; ++i) threads_.emplace_back([this] { selfplay_.work(halting_); });
  } catch (...) {
    join();
    throw;
  }
}

LocalSource::~LocalSource() { join(); }

void LocalSource::halt() {
  halting_ = true;
  selfplay_.close();
}

void LocalSource::join() {
  halt();
  for (std::thread& thread : threads_) thread.join();
}

void LocalSource::order(const ShardOrder& order, const std::atomic<bool>& /*stop*/) {
  if (order.net != net_) {
    evaluators_ = load_(order.net);
    net_ = order.net;
    ++nets_;
  }
  selfplay_.begin(plan_.shard_seed(order.number), evaluators_, nets_);
}

Delivery LocalSource::take(const std::atomic<bool>& stop) {
  while (!selfplay_.wait(std::chrono::milliseconds(5))) {
    if (stop) halt();
  }
  return {selfplay_.take()};
}

void LocalSource::spare(int cores) {
  if (kind_ == Threads::kCompute) selfplay_.rest(cores);
}

}  // namespace stonezero
