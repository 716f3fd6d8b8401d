#include "cli/python_command.h"

#include <cstdlib>

#include "core/os/machine.h"

namespace stonezero {

// The installed command and the scripts name the interpreter that has the package. Unlike -m, a
// script keeps the current folder's files from shadowing modules.
std::vector<std::string> python_command(const std::vector<std::string>& arguments) {
  const char* named = std::getenv("STONEZERO_INTERPRETER");
  std::vector<std::string> words = {named != nullptr ? named : "python3",
                                    executable_path().replace_filename("run_command.py")};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

}  // namespace stonezero
