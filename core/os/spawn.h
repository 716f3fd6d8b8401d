#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <string>
#include <vector>

namespace stonezero {

struct SpawnOptions {
  static constexpr int kNowhere = -1;  // in place of a descriptor

  int input = kNowhere;
  int output = kNowhere;
  int errors = kNowhere;
  pid_t group = 0;            // the process group to join; 0 is a new one, which it leads
  std::string variable = {};  // NOLINT(readability-redundant-member-init): NAME=VALUE, if any
};

// Starts a program, which is looked for in PATH. Throws a RunError if it cannot.
pid_t spawn(std::vector<std::string> words, SpawnOptions options);

}  // namespace stonezero
