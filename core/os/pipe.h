#pragma once

#include <sys/types.h>

#include <mutex>

namespace stonezero {

// Owns both ends, which no program inherits unless it is given one. A closed end is -1.
struct Pipe {
  Pipe();
  ~Pipe();
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  int reader = -1;
  int writer = -1;
};

void close_end(int& end);

// Held while a pipe is made or a program is started, so that no child inherits another's pipe.
inline std::mutex inheritance;

// The status of a child, once it has ended. It is 0 where this process ignores SIGCHLD.
int wait_for(pid_t child);

}  // namespace stonezero
