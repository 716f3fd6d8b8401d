#include "cli/python_command.h"

#include <cstdlib>

#include "core/machine.h"

namespace stonezero {

// The installed command and the scripts name the interpreter that has the package.
std::vector<std::string> python_command(std::string_view what,
                                        const std::vector<std::string>& arguments) {
  const char* named = std::getenv("STONEZERO_INTERPRETER");
  const auto build = executable_path().parent_path().parent_path() / "python";
  std::vector<std::string> words = {
      named != nullptr ? named : "python3", "-c",
      "import sys, importlib.util\n"
      "sys.path = [sys.argv[1], *filter(None, sys.path)]\n"
      "spec = importlib.util.find_spec('stonezero')\n"
      "if not spec: sys.exit('stonezero: error: ' + sys.argv[2] + ' needs the Python package; "
      "use scripts/stonezero, or install it with pip')\n"
      "from stonezero._commands import main\n"
      "main(*sys.argv[3:])",
      build.string(), std::string(what)};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

}  // namespace stonezero
