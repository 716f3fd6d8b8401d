#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "agent/agent.h"

namespace stonezero {

// An agent that thinks in the background, so that a protocol can go on listening.
class Engine {
 public:
  // Exactly one is called for each search, on the search's thread.
  struct Listener {
    std::function<void(const Analysis&, double seconds)> on_result;
    std::function<void(const std::string&)> on_failure;
  };

  explicit Engine(std::unique_ptr<Agent> agent) : agent_(std::move(agent)) {}
  ~Engine() { stop(); }
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // Each lets an earlier search finish first. With `endless`, the result is held until stop().
  void go(const State& state, Budget budget, bool endless, Listener listener);
  void new_game(uint64_t seed);
  void limit_memory(int64_t megabytes);

  // Both return once the listener has been called. finish() waits for a search that has a limit,
  // and stops an endless one.
  void stop();
  void finish();

 private:
  std::unique_ptr<Agent> agent_;
  std::atomic<bool> stop_ = false;
  bool endless_ = false;
  std::thread thread_;
};

}  // namespace stonezero
