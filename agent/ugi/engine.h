#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "agent/bots/agent.h"

namespace stonezero {

// An agent that works in the background, so that a protocol can go on listening. Its jobs run in
// the order given. One thread gives them.
class Engine {
 public:
  // Called on the engine's thread. Each search ends in one result or one failure.
  struct Listener {
    std::function<void(const Analysis&, double seconds)> on_progress;
    std::function<void(const Analysis&, double seconds)> on_result;
  };

  Engine(std::unique_ptr<Agent> agent, std::function<void(const std::string&)> on_failure);
  ~Engine();

  // With `endless`, the result is held until stop() or the next job.
  void go(const State& state, Budget budget, bool endless, Listener listener);
  // Returns once the agent is changed, or at once if a search comes first.
  void change(std::function<void(Agent&)> edit);

  // Both return once every job is done. stop() cuts all searches short, and finish() only an
  // endless one.
  void stop();
  void finish();

 private:
  struct Job {
    std::function<void(const std::atomic<bool>& stop)> work;
    bool search = false;
    bool endless = false;
    std::atomic<bool> stop = false;
  };

  void add(std::function<void(const std::atomic<bool>&)> work, bool search, bool endless);
  void stop_searches(bool endless_only);
  void run_jobs();

  std::unique_ptr<Agent> agent_;
  std::function<void(const std::string&)> on_failure_;
  std::mutex mutex_;  // guards the jobs and `closing_`
  std::condition_variable changed_;
  std::deque<Job> jobs_;  // the first is running
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace stonezero
