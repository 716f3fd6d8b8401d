#pragma once

#include <deque>

#include "selfplay/source.h"
#include "train/module/remote_module.h"

namespace stonezero {

// Plays each shard when it is taken, with the module's newest weights: the caller's one thread can
// either play or learn. One thread searches all the games, so that each call of the module is as
// large as it can be, and timing never decides which rows round together.
class ModuleSource final : public ShardSource {
 public:
  static int spread(SelfPlayConfig& config);  // sets the group's size, and returns the threads

  ModuleSource(SelfPlayPlan plan, std::shared_ptr<RemoteModule> module);

  void order(const ShardOrder& order, const std::atomic<bool>& stop) override;
  Delivery take(const std::atomic<bool>& stop) override;

 private:
  SelfPlayPlan plan_;
  std::shared_ptr<RemoteModule> module_;
  std::deque<int64_t> numbers_;
};

}  // namespace stonezero
