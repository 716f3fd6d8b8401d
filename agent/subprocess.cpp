#include "agent/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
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

constexpr int kPollMilliseconds = 10;

RunError start_failure(const std::string& program, int code) {
  return RunError("cannot run ", program, ": ", std::generic_category().message(code));
}

}  // namespace

// A socket, not pipes, because a write to a dead process can then fail without raising SIGPIPE.
Subprocess::Subprocess(std::vector<std::string> words, double seconds_to_exit)
    : seconds_to_exit_(seconds_to_exit) {
  static std::mutex starting;  // so that no other child inherits this one's socket
  const std::scoped_lock lock(starting);
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) throw start_failure(words[0], errno);
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  const int failure = posix_spawnp(&id_, argv[0], &files, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);

  close(ends[1]);
  socket_ = ends[0];
  if (failure != 0) {
    close(socket_);
    throw start_failure(words[0], failure);
  }
}

Subprocess::~Subprocess() {
  shutdown(socket_, SHUT_WR);
  const Stopwatch clock;
  while (!gone_ && clock.seconds() < seconds_to_exit_) {
    unread_.clear();
    receive(kPollMilliseconds);
  }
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

void Subprocess::write(std::string_view bytes, const std::atomic<bool>& stop) {
  while (!bytes.empty() && !stop) {
    const ssize_t sent = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent >= 0) {
      bytes.remove_prefix(sent);
      continue;
    }
    if (errno != EAGAIN && errno != EINTR) return;  // its last words can still be read
    pollfd waiting = {socket_, POLLOUT, 0};
    poll(&waiting, 1, kPollMilliseconds);
  }
}

void Subprocess::receive(int milliseconds) {
  pollfd waiting = {socket_, POLLIN, 0};
  if (gone_ || poll(&waiting, 1, milliseconds) <= 0) return;
  std::array<char, 65'536> block;
  const ssize_t size = ::read(socket_, block.data(), block.size());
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
