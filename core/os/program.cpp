#include "core/os/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/error.h"
#include "core/os/child.h"

#ifdef __APPLE__
extern char** environ;
#endif

namespace stonezero {

std::filesystem::path find_program(const std::string& name) {
  const auto runs = [](const std::filesystem::path& path) {
    return access(path.c_str(), X_OK) == 0 && !std::filesystem::is_directory(path);
  };
  if (name.find('/') != std::string::npos) return runs(name) ? name : "";
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : split(folders == nullptr ? "/usr/bin" : folders, ':')) {
    if (auto path = std::filesystem::path(folder) / name; runs(path)) return path;
  }
  return {};
}

ProgramResult run_program(std::vector<std::string> words, std::string_view doing) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  std::string english = "LC_ALL=C";
  std::vector<char*> variables = {english.data()};
  for (char** each = environ; *each != nullptr; ++each) {
    if (!std::string_view(*each).starts_with("LC_ALL=")) variables.push_back(*each);
  }
  variables.push_back(nullptr);

  Pipe output;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output.writer, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.writer, STDERR_FILENO);
  pid_t child = 0;
  std::unique_lock lock(inheritance());
  const int failure =
      posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), variables.data());
  lock.unlock();
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    throw RunError("cannot run {}: {}", words[0], std::generic_category().message(failure));
  }
  ChildEnd end = finish_child(child, output, doing);
  return {end.status == 0, std::move(end.output)};
}

}  // namespace stonezero
