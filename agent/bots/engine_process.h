#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/os/subprocess.h"

namespace stonezero {

// An outside engine's shell command, which can be run again. It logs the lines that pass.
class EngineProcess {
 public:
  explicit EngineProcess(std::string command) : command_(std::move(command)) {}
  ~EngineProcess() { dismiss(); }

  const std::string& command() const { return command_; }
  bool started() const { return process_ != nullptr; }
  void start();
  void dismiss();

  // These three are for one that has been started.
  void send(const std::string& line);
  std::optional<std::string> read_line();  // it waits only a moment
  bool gone() { return process_->gone(); }

 private:
  std::string command_;
  std::unique_ptr<Subprocess> process_;
};

}  // namespace stonezero
