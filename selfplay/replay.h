#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <vector>

#include "env/game.h"
#include "nn/training_batch.h"
#include "selfplay/shard.h"

namespace stonezero {

// Oldest first. They are shared with the thread that writes them to disk.
using Shards = std::deque<std::shared_ptr<const Shard>>;

// The newest samples within both limits.
struct WindowLimits {
  size_t samples = SIZE_MAX;
  size_t games = SIZE_MAX;
};

// The newest samples, from which training batches are drawn.
class ReplayWindow {
 public:
  // `game` must outlive this.
  explicit ReplayWindow(const Game& game) : game_(&game) {}

  // Drops the shards that then lie wholly outside the limits.
  void add(Shard shard, WindowLimits limits);
  size_t size() const { return size_; }
  const Shards& shards() const { return shards_; }

  // Fills the batch with uniformly drawn samples, each under a random symmetry. The window must
  // not be empty. Threads may draw at the same time.
  void draw(Random& random, TrainingBatch& batch) const;

 private:
  size_t held() const { return ends_.empty() ? 0 : ends_.back(); }

  const Game* game_;
  size_t size_ = 0;
  Shards shards_;             // the oldest may reach out of the window
  std::vector<size_t> ends_;  // the samples in each shard and those before it
};

}  // namespace stonezero
