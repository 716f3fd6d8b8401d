#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "agent/bots/bot.h"

namespace stonezero {

// Chooses an action in each of many unfinished games. Each row has a seed of its own.
using BatchPolicy =
    std::function<std::vector<Action>(StateSpan states, std::span<const uint64_t> seeds)>;

// Lends a bot's agents to any number of threads. Every search starts afresh, so under a budget of
// nodes its result depends on the position and the seed alone.
class AgentPool {
 public:
  explicit AgentPool(Bot bot) : bot_(std::move(bot)) {}

  const Bot& bot() const { return bot_; }

  Analysis think(const State& state, uint64_t seed, const Budget& budget);

  // As a BatchPolicy. If the budget's `stop` is raised, the result is incomplete.
  std::vector<Action> choose(StateSpan states, std::span<const uint64_t> seeds,
                             const Budget& budget, int threads);

 private:
  std::unique_ptr<Agent> take();
  void give_back(std::unique_ptr<Agent> agent);

  Bot bot_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Agent>> idle_;
};

}  // namespace stonezero
