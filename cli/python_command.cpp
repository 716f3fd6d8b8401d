#include "cli/python_command.h"

#include <cstdlib>

#include "core/os/machine.h"

namespace stonezero {

// The installed command and the scripts name the interpreter that has the package. Unlike -m, this
// keeps the current folder's files from shadowing modules.
std::vector<std::string> python_command(const std::vector<std::string>& arguments) {
  const char* named = std::getenv("STONEZERO_INTERPRETER");
  const auto build = executable_path().parent_path().parent_path() / "python";
  std::vector<std::string> words = {
      named != nullptr ? named : "python3", "-c",
      "import sys, importlib.util\n"
      "sys.path = [sys.argv[1], *filter(None, sys.path)]\n"
      "if not importlib.util.find_spec('stonezero'): sys.exit('stonezero: error: ' + sys.argv[2] + "
      "' needs the Python package; use scripts/stonezero, or install it with pip')\n"
      "from stonezero._commands import main\n"
      "main(*sys.argv[2:])",
      build.string()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

}  // namespace stonezero
