#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace stonezero {

// Calls a function on its own thread, at intervals, for as long as it lives.
class Ticker {
 public:
  Ticker(std::chrono::milliseconds interval, std::function<void()> tick)
      : thread_([this, interval, tick = std::move(tick)] {
          std::unique_lock lock(mutex_);
          while (!ended_.wait_for(lock, interval, [this] { return ending_; })) tick();
        }) {}

  ~Ticker() {
    {
      const std::scoped_lock lock(mutex_);
      ending_ = true;
    }
    ended_.notify_one();
    thread_.join();
  }

 private:
  std::mutex mutex_;
  std::condition_variable ended_;
  bool ending_ = false;
  std::thread thread_;
};

}  // namespace stonezero
