#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "env/game.h"
#include "nn/training_batch.h"
#include "selfplay/shard.h"

namespace stonezero {

// The newest samples, from which training batches are drawn.
class ReplayWindow {
 public:
  // `game` must outlive this.
  ReplayWindow(const Game& game, size_t capacity) : game_(&game), capacity_(capacity) {}

  void add(Shard shard);
  size_t size() const { return std::min(capacity_, held()); }
  const std::deque<Shard>& shards() const { return shards_; }

  // Fills the batch with uniformly drawn samples, each under a random symmetry. The window must
  // not be empty. Threads may draw at the same time.
  void draw(Random& random, TrainingBatch& batch) const;

 private:
  size_t held() const { return ends_.empty() ? 0 : ends_.back(); }

  const Game* game_;
  size_t capacity_;
  std::deque<Shard> shards_;  // oldest first; the oldest may reach out of the window
  std::vector<size_t> ends_;  // the samples in each shard and those before it
};

}  // namespace stonezero
