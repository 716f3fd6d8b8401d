#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stonezero {

// The command line that runs a part of the Python package. `arguments` are its module, then what
// that module's `command` takes. `what` names the work in a message.
std::vector<std::string> python_command(std::string_view what,
                                        const std::vector<std::string>& arguments);

}  // namespace stonezero
