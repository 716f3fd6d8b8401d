#include "core/os/spawn.h"

#include <fcntl.h>
#include <spawn.h>

#include <algorithm>
#include <mutex>
#include <system_error>

#include "core/error.h"
#include "core/os/pipe.h"

#ifdef __APPLE__
extern char** environ;
#endif

namespace stonezero {

pid_t spawn(std::vector<std::string> words, SpawnOptions options) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (int stream = STDIN_FILENO;
       const int from : {options.input, options.output, options.errors}) {
    if (from == SpawnOptions::kNowhere) {
      posix_spawn_file_actions_addopen(&files, stream++, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&files, from, stream++);
    }
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, options.group);
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  const std::string name = options.variable.substr(0, options.variable.find('=') + 1);
  std::vector<char*> variables;
  for (char** each = environ; *each != nullptr; ++each) {
    if (name.empty() || !std::string_view(*each).starts_with(name)) variables.push_back(*each);
  }
  if (!name.empty()) variables.push_back(options.variable.data());
  variables.push_back(nullptr);

  const std::scoped_lock lock(inheritance);
  pid_t id = 0;
  const int failure =
      posix_spawnp(&id, argv[0], &files, &attributes, argv.data(), variables.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (failure == 0) return id;
  throw RunError("cannot run {}: {}", words[0], std::generic_category().message(failure));
}

}  // namespace stonezero
