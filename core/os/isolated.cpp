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
#include "core/os/pipe.h"

namespace stonezero {
namespace {

// Of the copy's own processor time, so neither load nor suspension passes for a hang.
constexpr int kPatienceSeconds = 2;
constexpr char kEnd = '\n';  // follows the whole of an answer

const std::atomic<uint64_t>* watched = nullptr;
uint64_t last_progress = 0;

void look_for_progress(int /*signal*/) {
  if (std::exchange(last_progress, *watched) == *watched) static_cast<void>(std::raise(SIGXCPU));
}

[[noreturn]] void be_the_copy(const std::function<std::string()>& work,
                              const std::atomic<uint64_t>& progress, int answer) {
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGXCPU}) {
    static_cast<void>(std::signal(number, SIG_DFL));
  }
  static_cast<void>(std::signal(SIGINT, SIG_IGN));  // the parent's to act on; this ends by itself
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);

  watched = &progress;
  last_progress = progress;
  static_cast<void>(std::signal(SIGPROF, look_for_progress));
  const itimerval period = {{kPatienceSeconds, 0}, {kPatienceSeconds, 0}};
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
                            const std::atomic<uint64_t>& progress) {
  Pipe answer;
  static_cast<void>(std::fflush(stdout));  // or the copy would print it again
  const pid_t child = fork();
  if (child < 0)
    throw RunError("cannot start a process: {}", std::generic_category().message(errno));
  if (child == 0) be_the_copy(work, progress, answer.writer);
  std::string text = answer.drain();
  const int status = wait_for(child);
  if (WIFSIGNALED(status)) return {std::nullopt, WTERMSIG(status) == SIGXCPU, WTERMSIG(status)};
  if (!text.ends_with(kEnd)) return {};
  text.pop_back();
  return {std::move(text)};
}

}  // namespace stonezero
