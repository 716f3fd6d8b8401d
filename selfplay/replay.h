#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <vector>

#include "core/thread_pool.h"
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
  explicit ReplayWindow(const Game& game, uint32_t false_symmetries = 0)
      : game_(&game), false_symmetries_(false_symmetries) {}

  // Drops the shards that then lie wholly outside the limits, and the symmetries that the new one
  // contradicts.
  void add(Shard shard, WindowLimits limits);
  void add(Shard shard, WindowLimits limits, ThreadPool& pool);
  size_t size() const { return size_; }
  uint32_t false_symmetries() const { return false_symmetries_; }  // a bit for each
  const Shards& shards() const { return shards_; }

  // Fills the batch with uniformly drawn samples, each under a random true symmetry. The window
  // must not be empty. Threads may draw at the same time. `block_share` is the setting of that
  // name.
  void draw(Random& random, TrainingBatch& batch, float block_share = 0) const;

 private:
  struct Block {
    Action action = 0;
    float weight = 0;  // up to 1
  };

  uint32_t admit_game(Shard& shard, size_t number) const;
  void add_ending(const Shard& shard, const Sample& sample, uint8_t symmetry, size_t row,
                  TrainingBatch& batch) const;
  Block missed_block(const Shard& shard, const Sample& sample) const;
  size_t held() const { return ends_.empty() ? 0 : ends_.back(); }

  const Game* game_;
  uint32_t false_symmetries_;
  size_t size_ = 0;
  Shards shards_;             // the oldest may reach out of the window
  std::vector<size_t> ends_;  // the samples in each shard and those before it
};

}  // namespace stonezero
