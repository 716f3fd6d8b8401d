#pragma once

#include <atomic>

#include "core/stopwatch.h"
#include "core/ticker.h"

namespace stonezero {

// Raises a flag after so many seconds, or as soon as `interrupt`, which must outlive it, is raised.
class Deadline {
 public:
  Deadline(double seconds, const std::atomic<bool>& interrupt)
      : reached_(interrupt || seconds <= 0),
        ticker_(std::chrono::milliseconds(5), [this, seconds, &interrupt] {
          if (interrupt || clock_.seconds() >= seconds) reached_ = true;
        }) {}

  const std::atomic<bool>& reached() const { return reached_; }

 private:
  Stopwatch clock_;
  std::atomic<bool> reached_;
  Ticker ticker_;
};

}  // namespace stonezero
