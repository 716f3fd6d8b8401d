#pragma once

#include <string>
#include <vector>

namespace stonezero {

// The command line that gives these arguments, a command's name first, to stonezero/_commands.py.
std::vector<std::string> python_command(const std::vector<std::string>& arguments);

}  // namespace stonezero
