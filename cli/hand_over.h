// Commands that another program carries out.
#pragma once

#include "cli/flags.h"

namespace stonezero {

// The command line that gives these arguments, a command's name first, to stonezero/_commands.py.
std::vector<std::string> python_command(const std::vector<std::string>& arguments);

// The program takes this process's place, and gets the arguments as they were typed. Both throw a
// RunError if it cannot be started.
[[noreturn]] void hand_over_to_trainer(const Invocation& invocation);
[[noreturn]] void hand_over_to_python(const Invocation& invocation);

}  // namespace stonezero
