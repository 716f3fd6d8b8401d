#pragma once

#include <functional>
#include <mutex>
#include <string>

#include "train/loop/run.h"

namespace stonezero {

std::string clock_text(double seconds);  // 4:05 or 1:04:05

// A run's progress on standard output: one line redrawn on a terminal, plain lines elsewhere.
class ProgressDisplay {
 public:
  explicit ProgressDisplay(std::string baseline) : baseline_(std::move(baseline)) {}
  ~ProgressDisplay();  // wipes the bar

  void show(const RunProgress& progress);

  // Takes the bar away while `print` writes whole lines. Any thread may call it.
  void interject(const std::function<void()>& print);

 private:
  void draw_bar(const RunProgress& progress);
  void print_line(const RunProgress& progress);

  std::string baseline_;  // the closing match's opponent
  std::mutex mutex_;
  std::string bar_;  // as last drawn
  double next_line_at_ = 0;
  int iteration_printed_ = 0;
  bool match_announced_ = false;
};

}  // namespace stonezero
