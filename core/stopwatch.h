#pragma once

#include <memory>

namespace stonezero {

// A steady clock that stands still while the process is suspended, if a SuspensionWatch lives.
double awake_seconds();

class Stopwatch {
 public:
  double seconds() const { return awake_seconds() - start_; }

 private:
  double start_ = awake_seconds();
};

class Ticker;

// Notices Ctrl-Z, a paused container or a sleeping laptop, none of which a process is told of in
// advance: a thread beats, and a gap between two beats is taken off the clock.
class SuspensionWatch {
 public:
  static constexpr double kShortestSeconds = 0.25;  // a shorter gap may be the scheduler's

  SuspensionWatch();
  ~SuspensionWatch();

 private:
  std::unique_ptr<Ticker> ticker_;
};

}  // namespace stonezero
