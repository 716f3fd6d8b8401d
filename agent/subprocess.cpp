#include "agent/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>
#include <system_error>

#include "core/error.h"
#include "core/lines.h"
#include "core/stopwatch.h"

#ifdef __APPLE__
extern char** environ;
#endif

namespace stonezero {
namespace {

constexpr double kSecondsToExit = 0.5;

RunError start_failure(int code) {
  return RunError("cannot start a process: ", std::generic_category().message(code));
}

}  // namespace

// A socket, not pipes, because a write to a dead process can then fail without raising SIGPIPE.
Subprocess::Subprocess(const std::string& command) {
  static std::mutex starting;  // so that no other child inherits this one's socket
  const std::scoped_lock lock(starting);
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) throw start_failure(errno);
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::array<std::string, 3> parts = {"sh", "-c", command};
  const std::array<char*, 4> arguments = {parts[0].data(), parts[1].data(), parts[2].data(),
                                          nullptr};
  const int failure = posix_spawn(&id_, "/bin/sh", &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);

  close(ends[1]);
  socket_ = ends[0];
  if (failure != 0) {
    close(socket_);
    throw start_failure(failure);
  }
}

Subprocess::~Subprocess() {
  shutdown(socket_, SHUT_WR);
  const Stopwatch clock;
  while (!gone_ && clock.seconds() < kSecondsToExit) read_line(10);
  close(socket_);
  kill(-id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Subprocess::write_line(std::string_view line) {
  const std::string text = concat(line, "\n");
  if (send(socket_, text.data(), text.size(), MSG_NOSIGNAL | MSG_DONTWAIT) != std::ssize(text)) {
    gone_ = true;
  }
}

std::optional<std::string> Subprocess::read_line(int milliseconds) {
  if (unread_.find('\n') == std::string::npos) {
    pollfd waiting = {socket_, POLLIN, 0};
    if (gone_ || poll(&waiting, 1, milliseconds) <= 0) return std::nullopt;
    std::array<char, 4096> block{};
    const ssize_t size = read(socket_, block.data(), block.size());
    if (size > 0) unread_.append(block.data(), size);
    gone_ = size <= 0 || unread_.size() > kLongestLine;
  }
  const size_t end = unread_.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line = unread_.substr(0, end);
  unread_.erase(0, end + 1);
  return line;
}

}  // namespace stonezero
