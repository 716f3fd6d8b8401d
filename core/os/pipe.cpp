#include "core/os/pipe.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <system_error>
#include <utility>

#include "core/error.h"

namespace stonezero {

void close_end(int& end) {
  if (end >= 0) close(std::exchange(end, -1));
}

Pipe::Pipe() {
  const std::scoped_lock lock(inheritance);
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) {
    throw RunError("cannot make a pipe: {}", std::generic_category().message(errno));
  }
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  reader = ends[0];
  writer = ends[1];
}

Pipe::~Pipe() {
  close_end(reader);
  close_end(writer);
}

int wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace stonezero
