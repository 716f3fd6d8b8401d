#include "agent/ugi/engine.h"

#include "core/stopwatch.h"

namespace stonezero {
namespace {

constexpr size_t kMostJobs = 10'000;  // a caller that is further ahead waits

}  // namespace

Engine::Engine(std::unique_ptr<Agent> agent, std::function<void(const std::string&)> on_failure)
    : agent_(std::move(agent)),
      on_failure_(std::move(on_failure)),
      thread_([this] { run_jobs(); }) {}

Engine::~Engine() {
  stop();
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Engine::go(const State& state, Budget budget, bool endless, Listener listener) {
  auto search = [this, state, budget = std::move(budget), endless,
                 listener = std::move(listener)](const std::atomic<bool>& stop) mutable {
    budget.stop = &stop;
    const Stopwatch clock;
    agent_->report_to([&listener, clock](const Analysis& so_far) {
      listener.on_progress(so_far, clock.seconds());
    });
    const Analysis analysis = agent_->think(state, budget);
    const double seconds = clock.seconds();
    if (endless && !stop) {
      listener.on_progress(analysis, seconds);
      stop.wait(false);
    }
    listener.on_result(analysis, seconds);
  };
  add(std::move(search), /*search=*/true, endless);
}

void Engine::change(std::function<void(Agent&)> edit) {
  add([this, edit = std::move(edit)](const std::atomic<bool>& /*stop*/) { edit(*agent_); },
      /*search=*/false, /*endless=*/false);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return jobs_.empty() || (jobs_[0].search && !jobs_[0].stop); });
}

void Engine::stop() {
  stop_searches(/*endless_only=*/false);
  finish();
}

void Engine::finish() {
  stop_searches(/*endless_only=*/true);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return jobs_.empty(); });
}

void Engine::add(std::function<void(const std::atomic<bool>&)> work, bool search, bool endless) {
  stop_searches(/*endless_only=*/true);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return jobs_.size() < kMostJobs; });
  Job& job = jobs_.emplace_back();
  job.work = std::move(work);
  job.search = search;
  job.endless = endless;
  changed_.notify_all();
}

void Engine::stop_searches(bool endless_only) {
  const std::scoped_lock lock(mutex_);
  for (Job& job : jobs_) {
    if (endless_only && !job.endless) continue;
    job.stop = true;
    job.stop.notify_all();
  }
}

void Engine::run_jobs() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return closing_ || !jobs_.empty(); });
    if (closing_) return;
    const Job& job = jobs_.front();  // adding to a deque moves no element
    lock.unlock();
    try {
      job.work(job.stop);
    } catch (const std::exception& error) {
      on_failure_(error.what());
    }
    lock.lock();
    jobs_.pop_front();
    changed_.notify_all();
  }
}

}  // namespace stonezero
