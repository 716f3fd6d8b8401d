// The one log. Any thread may write to it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace stonezero {

enum class LogLevel : uint8_t { kDetail, kNote, kWarning };

void log_at(LogLevel level, const std::string& text);
inline void log_detail(const std::string& text) { log_at(LogLevel::kDetail, text); }
inline void warn(const std::string& text) { log_at(LogLevel::kWarning, text); }

// Messages below this level are dropped. It begins as kNote, and --verbose lowers it.
void set_log_level(LogLevel level);

// Where messages go by default: a line each, on standard error.
void print_log_line(LogLevel level, const std::string& text);

// Takes the messages for as long as it lives, one at a time. `write` must not log.
class LogSink {
 public:
  using Write = std::function<void(LogLevel, const std::string&)>;

  explicit LogSink(Write write);
  ~LogSink();
  LogSink(const LogSink&) = delete;
  LogSink& operator=(const LogSink&) = delete;

 private:
  Write write_;
  const Write* outer_ = nullptr;
};

}  // namespace stonezero
