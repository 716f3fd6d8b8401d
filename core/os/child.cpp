#include "core/os/child.h"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

#include "core/error.h"
#include "core/log.h"
#include "core/stopwatch.h"

namespace stonezero {
namespace {

constexpr size_t kMostBytes = size_t{16} << 20;
constexpr double kSecondsBetweenNotes = 5;

thread_local const std::atomic<bool>* this_threads_stop = nullptr;

// False at the end of the pipe.
bool read_more(int reader, std::string& text) {
  std::array<char, 1 << 14> block{};
  const ssize_t size = read(reader, block.data(), block.size());
  if (size > 0 && text.size() < kMostBytes) text.append(block.data(), size);
  return size > 0 || (size < 0 && errno == EINTR);
}

}  // namespace

StoppableWaits::StoppableWaits(const std::atomic<bool>& stop)
    : outer_(std::exchange(this_threads_stop, &stop)) {}

StoppableWaits::~StoppableWaits() { this_threads_stop = outer_; }

ChildEnd finish_child(pid_t child, Pipe& output, std::string_view doing,
                      const std::function<bool()>& stuck) {
  close_end(output.writer);
  const Stopwatch clock;
  double next_note = kSecondsBetweenNotes;
  bool stopped = false;
  ChildEnd end;
  while (!stopped && !end.stuck) {
    pollfd pipe = {output.reader, POLLIN, 0};
    const int ready = poll(&pipe, 1, 1000 / kLooksInASecond);
    if (ready > 0 && !read_more(output.reader, end.output)) break;
    end.stuck = ready == 0 && stuck && stuck();
    stopped = this_threads_stop != nullptr && *this_threads_stop;
    if (clock.seconds() >= next_note && isatty(STDERR_FILENO) != 0) {
      log_at(LogLevel::kNote, formatted("{}: {:.0f} s so far", doing, clock.seconds()));
      next_note = clock.seconds() + kSecondsBetweenNotes;
    }
  }
  if (stopped || end.stuck) kill(child, SIGKILL);
  end.status = wait_for(child);
  const int signal = WIFSIGNALED(end.status) ? WTERMSIG(end.status) : 0;
  if (stopped || signal == SIGINT || signal == SIGTERM) throw RunError("{}: interrupted", doing);
  return end;
}

}  // namespace stonezero
