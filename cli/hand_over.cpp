#include "cli/hand_over.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "core/error.h"
#include "core/os/machine.h"

namespace stonezero {
namespace {

// Returns only if it fails, with errno.
int become(const std::string& program, std::vector<std::string> words) {
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  execvp(program.c_str(), argv.data());
  return errno;
}

}  // namespace

// The installed command and the scripts name the interpreter that has the package. Unlike -m, a
// script keeps the current folder's files from shadowing modules.
std::vector<std::string> python_command(const std::vector<std::string>& arguments) {
  const char* named = std::getenv("STONEZERO_INTERPRETER");
  std::vector<std::string> words = {named != nullptr ? named : "python3",
                                    executable_path().replace_filename("run_command.py")};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

void hand_over_to_trainer(const Invocation& invocation) {
  const std::string trainer = executable_path().parent_path() / "stonezero-train";
  if (const int error = become(trainer, invocation.arguments); error != ENOENT) {
    throw RunError("cannot run {}: {}", trainer, std::generic_category().message(error));
  }
  throw RunError(
      "training needs LibTorch, and this build has no {}; use scripts/stonezero, or build with "
      "-DSTONEZERO_TORCH=ON",
      trainer);
}

void hand_over_to_python(const Invocation& invocation) {
  const std::vector<std::string>& typed = invocation.arguments;
  const std::vector<std::string> words = python_command({typed.begin() + 1, typed.end()});
  const int error = become(words[0], words);
  throw RunError("{} needs Python, and cannot run {}: {}", typed[1], words[0],
                 std::generic_category().message(error));
}

}  // namespace stonezero
