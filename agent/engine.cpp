#include "agent/engine.h"

#include "core/stopwatch.h"

namespace stonezero {

void Engine::go(const State& state, Budget budget, bool endless, Listener listener) {
  finish();
  stop_ = false;
  endless_ = endless;
  budget.stop = &stop_;
  thread_ = std::thread([this, state, budget, endless, listener = std::move(listener)] {
    try {
      const Stopwatch clock;
      const Analysis analysis = agent_->think(state, budget);
      const double seconds = clock.seconds();
      if (endless) stop_.wait(false);
      listener.on_result(analysis, seconds);
    } catch (const std::exception& error) {
      listener.on_failure(error.what());
    }
  });
}

void Engine::new_game(uint64_t seed) {
  finish();
  agent_->new_game(seed);
}

void Engine::limit_memory(int64_t megabytes) {
  finish();
  agent_->limit_memory(megabytes);
}

void Engine::stop() {
  stop_ = true;
  stop_.notify_all();
  if (thread_.joinable()) thread_.join();
}

void Engine::finish() {
  if (endless_) stop();
  if (thread_.joinable()) thread_.join();
}

}  // namespace stonezero
