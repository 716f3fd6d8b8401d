#pragma once

#include <mutex>
#include <optional>

#include "core/stopwatch.h"

namespace stonezero {

// A run's own time, over all its resumes. Any thread may read it.
class RunClock {
 public:
  RunClock(const Stopwatch& this_start, double earlier_seconds)
      : clock_(this_start), offset_(earlier_seconds) {}

  double seconds() const {
    const std::scoped_lock lock(mutex_);
    return offset_ + stopped_at_.value_or(clock_.seconds());
  }

  // The clock stands still while this lives.
  class Stopped {
   public:
    explicit Stopped(RunClock& clock) : run_(&clock) {
      const std::scoped_lock lock(run_->mutex_);
      run_->stopped_at_ = run_->clock_.seconds();
    }
    ~Stopped() {
      const std::scoped_lock lock(run_->mutex_);
      run_->offset_ -= run_->clock_.seconds() - run_->stopped_at_.value_or(0);
      run_->stopped_at_.reset();
    }
    Stopped(const Stopped&) = delete;
    Stopped& operator=(const Stopped&) = delete;

   private:
    RunClock* run_;
  };

 private:
  Stopwatch clock_;
  mutable std::mutex mutex_;  // guards the rest
  double offset_;
  std::optional<double> stopped_at_;
};

}  // namespace stonezero
