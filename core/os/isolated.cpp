#include "core/os/isolated.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <utility>

#include "core/error.h"
#include "core/os/child.h"

namespace stonezero {
namespace {

// The copy's pulse beats on its own processor time, so neither load nor suspension passes for a
// hang.
constexpr int kBeatMicroseconds = 100'000;
constexpr int kPatientBeats = 20;
// The parent's, for a copy that uses no processor time: one that inherited a held lock, say.
constexpr int kPatientLooks = 10 * kLooksInASecond;
constexpr char kEnd = '\n';  // follows the whole of an answer

// The copy's own, for its signal handler.
struct Pulse {
  const std::atomic<uint64_t>* progress;
  std::atomic<uint64_t>* beats;  // the parent reads these
  pid_t parent;
  uint64_t last_progress = 0;
  int idle_beats = 0;
};
Pulse pulse{};

void beat(int /*signal*/) {
  if (getppid() != pulse.parent) _exit(1);
  ++*pulse.beats;
  const uint64_t progress = *pulse.progress;
  if (std::exchange(pulse.last_progress, progress) != progress) pulse.idle_beats = 0;
  if (++pulse.idle_beats > kPatientBeats) static_cast<void>(std::raise(SIGXCPU));
}

[[noreturn]] void be_the_copy(const std::function<std::string()>& work, int answer) {
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGXCPU}) {
    static_cast<void>(std::signal(number, SIG_DFL));
  }
  for (const int number : {SIGINT, SIGTERM}) {
    if (std::signal(number, SIG_DFL) == SIG_IGN) static_cast<void>(std::signal(number, SIG_IGN));
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);

  static_cast<void>(std::signal(SIGPROF, beat));
  const itimerval period = {{0, kBeatMicroseconds}, {0, kBeatMicroseconds}};
  setitimer(ITIMER_PROF, &period, nullptr);

  const std::string text = work() + kEnd;
  if (std::FILE* pipe = fdopen(answer, "w")) {
    static_cast<void>(std::fwrite(text.data(), 1, text.size(), pipe));
    static_cast<void>(std::fflush(pipe));
  }
  static_cast<void>(std::fflush(stdout));
  _exit(0);
}

}  // namespace

std::shared_ptr<void> shared_memory(size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {memory, [bytes](void* start) { munmap(start, bytes); }};
}

IsolatedResult run_isolated(const std::function<std::string()>& work,
                            const std::atomic<uint64_t>& progress, std::string_view doing) {
  const auto memory = shared_memory(sizeof(std::atomic<uint64_t>));
  auto* beats = new (memory.get()) std::atomic<uint64_t>();
  const pid_t parent = getpid();
  Pipe answer;
  static_cast<void>(std::fflush(stdout));  // or the copy would print it again
  const pid_t child = fork();
  if (child < 0)
    throw RunError("cannot start a process: {}", std::generic_category().message(errno));
  if (child == 0) {
    pulse = {&progress, beats, parent};
    be_the_copy(work, answer.writer);
  }
  uint64_t last_signs = 0;
  int idle_looks = 0;
  auto [text, status, stuck] = finish_child(child, answer, doing, [&] {
    const uint64_t signs = progress + *beats;
    if (std::exchange(last_signs, signs) != signs) idle_looks = 0;
    return ++idle_looks > kPatientLooks;
  });
  if (WIFSIGNALED(status)) {
    return {std::nullopt, stuck || WTERMSIG(status) == SIGXCPU, WTERMSIG(status)};
  }
  if (!text.ends_with(kEnd)) return {};
  text.pop_back();
  return {std::move(text)};
}

}  // namespace stonezero
