#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>

namespace stonezero {

// A shell command that is spoken to in lines. It ends, with its children, when this does.
class Subprocess {
 public:
  explicit Subprocess(const std::string& command);
  ~Subprocess();
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;

  void write_line(std::string_view line);

  // Empty if no whole line came within the time, or the process has gone.
  std::optional<std::string> read_line(int milliseconds);

  // It closed its output, stopped reading, or sent a line of over a megabyte.
  bool gone() const { return gone_; }

 private:
  pid_t id_ = 0;
  int socket_ = -1;
  std::string unread_;
  bool gone_ = false;
};

}  // namespace stonezero
