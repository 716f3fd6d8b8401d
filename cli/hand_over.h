// Commands that another program carries out. It takes this process's place, and gets the arguments
// as they were typed. Both throw a RunError if it cannot be started.
#pragma once

#include "cli/flags.h"

namespace stonezero {

[[noreturn]] void hand_over_to_trainer(const Invocation& invocation);
[[noreturn]] void hand_over_to_python(const Invocation& invocation);

}  // namespace stonezero
