#include "cli/train/progress.h"

#include <algorithm>
#include <cmath>
#include <iostream>

#include "cli/terminal/display.h"

namespace stonezero {
namespace {

constexpr double kSecondsBetweenLines = 10;

std::string time_left(const RunProgress& progress) {
  return (progress.seconds_left ? clock_text(*progress.seconds_left) : "-:--") + " left";
}

std::string figures(const RunProgress& progress) {
  const Metrics& metrics = progress.latest;
  return formatted("{} sims/s  policy {:.2f} value {:.2f}  {}{}",
                   abbreviate(metrics.simulations_per_second()), metrics.losses.policy,
                   metrics.losses.value,
                   metrics.solo ? "payoff " + payoff_text(metrics.mean_payoff())
                                : "draws " + percent(metrics.draw_rate()),
                   progress.rating ? "  Elo " + elo_text(progress.rating->elo) : "");
}

}  // namespace

std::string clock_text(double seconds) {
  const int64_t whole = std::llround(seconds);
  if (whole < 3600) return formatted("{}:{:02}", whole / 60, whole % 60);
  return formatted("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

ProgressDisplay::~ProgressDisplay() {
  if (!bar_.empty()) std::cout << "\r\033[K" << std::flush;
}

void ProgressDisplay::interject(const std::function<void()>& print) {
  const std::scoped_lock lock(mutex_);
  if (!bar_.empty()) std::cout << "\r\033[K" << std::flush;
  bar_.clear();
  print();
}

void ProgressDisplay::show(const RunProgress& progress) {
  const std::scoped_lock lock(mutex_);
  if (on_terminal()) {
    draw_bar(progress);
  } else {
    print_line(progress);
  }
}

void ProgressDisplay::draw_bar(const RunProgress& progress) {
  std::string text = progress.latest.iteration > 0 ? figures(progress) : "first games";
  if (progress.match_games)
    text = formatted("against {}: {} games", baseline_, *progress.match_games);

  // The cells depend on the terminal alone, so the bar keeps its length as the text changes.
  constexpr int kTextWidth = 74;
  const size_t width = terminal_width();
  const int cells = std::clamp(static_cast<int>(width) - kTextWidth, 4, 40);
  const double done =
      progress.seconds_left ? progress.seconds / (progress.seconds + *progress.seconds_left) : 0;
  const auto full = static_cast<size_t>(std::lround(done * cells));
  std::string bar = formatted("[{}{}] {}  {}", std::string(full, '#'),
                              std::string(cells - full, '-'), time_left(progress), text);
  bar.resize(std::min(bar.size(), width - 1));
  if (bar == bar_) return;
  bar_ = bar;
  std::cout << '\r' << bar_ << "\033[K" << std::flush;
}

void ProgressDisplay::print_line(const RunProgress& progress) {
  const bool last = progress.match_games && !match_announced_;
  if (progress.latest.iteration > iteration_printed_ &&
      (last || progress.seconds >= next_line_at_)) {
    iteration_printed_ = progress.latest.iteration;
    next_line_at_ = progress.seconds + kSecondsBetweenLines;
    std::cout << clock_text(progress.seconds) << "  iteration " << iteration_printed_ << "  "
              << time_left(progress) << "  " << figures(progress) << '\n';
  }
  if (last) {
    match_announced_ = true;
    std::cout << clock_text(progress.seconds) << "  playing " << baseline_ << '\n';
  }
  std::cout.flush();
}

}  // namespace stonezero
