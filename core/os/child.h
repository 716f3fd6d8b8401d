// Waiting for a short-lived child, such as a compiler, in a way that Ctrl-C can end.
#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <string_view>

#include "core/os/pipe.h"

namespace stonezero {

// While this lives, raising `stop` ends the child that this thread waits for.
class StoppableWaits {
 public:
  explicit StoppableWaits(const std::atomic<bool>& stop);
  ~StoppableWaits();
  StoppableWaits(const StoppableWaits&) = delete;
  StoppableWaits& operator=(const StoppableWaits&) = delete;

 private:
  const std::atomic<bool>* outer_;
};

struct ChildEnd {
  std::string output;  // its first 16 MB
  int status = 0;      // as wait_for gives it
  bool stuck = false;  // so it was killed
};

constexpr int kLooksInASecond = 20;

// Closes our writer, and reads the child's output to its end. `stuck` is asked kLooksInASecond
// times in a silent second. A terminal is told of a long wait, in the words of `doing`. Throws a
// RunError if the wait is stopped or the child is interrupted.
ChildEnd finish_child(pid_t child, Pipe& output, std::string_view doing,
                      const std::function<bool()>& stuck = {});

}  // namespace stonezero
