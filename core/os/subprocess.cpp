#include "core/os/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <random>

#include "core/error.h"
#include "core/lines.h"
#include "core/os/spawn.h"
#include "core/stopwatch.h"

namespace stonezero {
namespace {

constexpr int kPollMilliseconds = 10;

// Once its input has closed, which any death of ours does, it gives the program time to leave and
// then kills the process group that they share. Those that left the group, as `timeout` and
// `setsid` do, still have `mark` in their environment, where Linux lets it be seen. It looks
// twice, since an environment reads as empty during an exec.
std::vector<std::string> watchdog(pid_t program, int seconds, const std::string& mark) {
  constexpr std::string_view kScript = R"(
    trap '' HUP INT TERM TSTP TTIN TTOU
    read _
    tenths=$2
    while [ $((tenths -= 1)) -ge 0 ] && kill -0 "$1"; do sleep 0.1; done
    for pause in 0 0.05; do
      sleep $pause
      for file in $(grep -lzxF "$3" /proc/[0-9]*/environ); do
        file=${file%/*}
        kill -KILL "${file##*/}"
      done
    done
    kill -KILL 0)";
  return {"/bin/sh",
          "-c",
          std::string(kScript),
          "watchdog",
          std::to_string(program),
          std::to_string(10 * seconds),
          mark};
}

// A variable's definition that no other program's children have.
std::string new_mark() {
  std::random_device entropy;
  return formatted("_STONEZERO_CHILD_{:08X}{:08X}=1", entropy(), entropy());
}

}  // namespace

Subprocess::Subprocess(const std::vector<std::string>& words, int seconds_to_exit)
    : seconds_to_exit_(seconds_to_exit),
      mark_(new_mark()),
      program_(spawn(words, {.input = input_.reader,
                             .output = output_.writer,
                             .errors = STDERR_FILENO,
                             .variable = mark_})) {
  try {
    watchdog_ = spawn(watchdog(program_, seconds_to_exit, mark_),
                      {.input = lifeline_.reader, .group = program_});
  } catch (const RunError&) {
    kill(-program_, SIGKILL);
    wait_for(program_);
    throw;
  }
  close_end(lifeline_.reader);
  close_end(output_.writer);
  fcntl(input_.writer, F_SETFL, O_NONBLOCK);
}

Subprocess::~Subprocess() {
  close_end(input_.writer);
  const Stopwatch clock;
  bool exited = false;
  while (!exited && clock.seconds() < seconds_to_exit_) {
    unread_.clear();
    receive(kPollMilliseconds);
    exited = waitpid(program_, nullptr, WNOHANG) != 0;
    if (!exited && gone_) poll(nullptr, 0, 1);
  }
  if (!exited) {
    kill(program_, SIGKILL);
    wait_for(program_);
  }
  close_end(lifeline_.writer);
  kill(watchdog_, SIGCONT);  // the whole group may have been stopped
  wait_for(watchdog_);
}

void Subprocess::write_line(std::string_view line) {
  const std::string text = std::string(line) + "\n";
  if (::write(input_.writer, text.data(), text.size()) != std::ssize(text)) gone_ = true;
}

void Subprocess::write(std::string_view bytes, const std::atomic<bool>& stop) {
  while (!bytes.empty() && !stop) {
    const ssize_t sent = ::write(input_.writer, bytes.data(), bytes.size());
    if (sent >= 0) {
      bytes.remove_prefix(sent);
      continue;
    }
    if (errno != EAGAIN && errno != EINTR) return;
    std::array<pollfd, 2> waiting = {{{input_.writer, POLLOUT, 0}, {output_.reader, POLLIN, 0}}};
    poll(waiting.data(), waiting.size(), kPollMilliseconds);
    receive(0);
    if (gone_) return;  // its last words can still be read
  }
}

void Subprocess::receive(int milliseconds) {
  pollfd waiting = {output_.reader, POLLIN, 0};
  if (gone_ || poll(&waiting, 1, milliseconds) <= 0) return;
  std::array<char, 65'536> block;
  const ssize_t size = ::read(output_.reader, block.data(), block.size());
  if (size > 0) unread_.append(block.data(), size);
  gone_ = size <= 0;
}

std::optional<std::string> Subprocess::read(size_t size, const std::atomic<bool>& stop) {
  while (unread_.size() < size && !gone_ && !stop) receive(kPollMilliseconds);
  std::string bytes = unread_.substr(0, size);
  unread_.erase(0, size);
  if (bytes.size() < size) return std::nullopt;
  return bytes;
}

std::optional<std::string> Subprocess::read_line(int milliseconds) {
  if (unread_.find('\n') == std::string::npos) {
    receive(milliseconds);
    gone_ = gone_ || unread_.size() > kLongestLine;
  }
  const size_t end = unread_.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line = unread_.substr(0, end);
  unread_.erase(0, end + 1);
  return line;
}

}  // namespace stonezero
