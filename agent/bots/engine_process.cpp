#include "agent/bots/engine_process.h"

#include "core/format.h"
#include "core/log.h"
#include "core/text.h"

namespace stonezero {

void EngineProcess::start() {
  constexpr int kSecondsToQuit = 1;
  process_ = std::make_unique<Subprocess>(std::vector<std::string>{"/bin/sh", "-c", command_},
                                          kSecondsToQuit);
}

void EngineProcess::dismiss() {
  if (process_) process_->write_line("quit");
  process_.reset();
}

void EngineProcess::send(const std::string& line) {
  log_detail(formatted("to '{}': {}", command_, line));
  process_->write_line(line);
}

std::optional<std::string> EngineProcess::read_line() {
  std::optional<std::string> line = process_->read_line(20);
  if (line) log_detail(formatted("from '{}': {}", command_, quote(*line)));
  return line;
}

}  // namespace stonezero
