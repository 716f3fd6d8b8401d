#include "agent/bots/batch_policy.h"

#include <algorithm>

#include "core/thread_pool.h"

namespace stonezero {

Analysis AgentPool::think(const State& state, uint64_t seed, const Budget& budget) {
  auto agent = take();
  agent->new_game(seed);
  Analysis analysis = agent->think(state, budget);
  agent->foretell(analysis);
  give_back(std::move(agent));
  return analysis;
}

std::vector<Action> AgentPool::choose(StateSpan states, std::span<const uint64_t> seeds,
                                      const Budget& budget, int threads) {
  std::vector<Action> actions(states.size());
  std::atomic<size_t> next_row = 0;
  ThreadPool pool(static_cast<int>(std::clamp<size_t>(states.size(), 1, threads)));
  pool.run(pool.threads(), [&](int /*thread*/) {
    auto agent = take();
    for (size_t row = next_row++; row < states.size() && !budget.stopped(); row = next_row++) {
      agent->new_game(seeds[row]);
      actions[row] = agent->think(states[row], budget).best();
    }
    give_back(std::move(agent));
  });
  return actions;
}

std::unique_ptr<Agent> AgentPool::take() {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    lock.unlock();
    return bot_.make_agent();
  }
  auto agent = std::move(idle_.back());
  idle_.pop_back();
  return agent;
}

void AgentPool::give_back(std::unique_ptr<Agent> agent) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(agent));
}

}  // namespace stonezero
