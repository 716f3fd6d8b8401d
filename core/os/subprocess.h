#pragma once

#include <sys/types.h>

#include <atomic>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/os/pipe.h"

namespace stonezero {

// A program that is spoken to over pipes. It ends, with its children, when this object or this
// process does, even by SIGKILL: its input is closed, and it is killed if it has not gone after
// `seconds_to_exit`.
class Subprocess {
 public:
  Subprocess(const std::vector<std::string>& words, int seconds_to_exit);
  ~Subprocess();

  void write_line(std::string_view line);

  // Empty if no whole line came within the time, or the process has gone.
  std::optional<std::string> read_line(int milliseconds);

  // These wait for the process to take or give all the bytes, unless it goes or `stop` is raised.
  void write(std::string_view bytes, const std::atomic<bool>& stop);
  std::optional<std::string> read(size_t size, const std::atomic<bool>& stop);

  // It closed its output, stopped reading, or sent a line of over a megabyte.
  bool gone() const { return gone_; }

 private:
  void receive(int milliseconds);

  int seconds_to_exit_;
  Pipe input_;  // we keep its reader too, so that a write to a dead process raises no SIGPIPE
  Pipe output_;
  Pipe lifeline_;     // never written to: the watchdog waits for it to close
  std::string mark_;  // in the environment of the program and its descendants
  pid_t program_;     // leads the process group
  pid_t watchdog_ = 0;
  std::string unread_;
  bool gone_ = false;
};

}  // namespace stonezero
