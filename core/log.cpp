#include "core/log.h"

#include <atomic>
#include <iostream>
#include <mutex>
#include <utility>

namespace stonezero {
namespace {

struct Log {
  std::atomic<LogLevel> level = LogLevel::kNote;
  std::mutex mutex;  // guards the sink
  const LogSink::Write* sink = nullptr;
};

Log the_log;

}  // namespace

void log_at(LogLevel level, const std::string& text) {
  if (level < the_log.level) return;
  const std::scoped_lock lock(the_log.mutex);
  if (the_log.sink != nullptr) {
    (*the_log.sink)(level, text);
  } else {
    print_log_line(level, text);
  }
}

void set_log_level(LogLevel level) { the_log.level = level; }

void print_log_line(LogLevel level, const std::string& text) {
  std::cerr << (level == LogLevel::kWarning ? "stonezero: warning: " : "stonezero: ") + text + "\n";
}

LogSink::LogSink(Write write) : write_(std::move(write)) {
  const std::scoped_lock lock(the_log.mutex);
  outer_ = std::exchange(the_log.sink, &write_);
}

LogSink::~LogSink() {
  const std::scoped_lock lock(the_log.mutex);
  the_log.sink = outer_;
}

}  // namespace stonezero
