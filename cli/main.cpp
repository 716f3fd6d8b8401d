// The `stonezero` executable. It links neither LibTorch nor Python.
#include "cli/command.h"

// The build writes command_list.inc from the list in CMakeLists.txt.
namespace stonezero {
#define STONEZERO_COMMAND(name) Command name##_command();
#include "command_list.inc"
#undef STONEZERO_COMMAND
}  // namespace stonezero

int main(int argc, char** argv) {
#define STONEZERO_COMMAND(name) stonezero::name##_command(),
  const std::vector<stonezero::Command> commands = {
#include "command_list.inc"
  };
#undef STONEZERO_COMMAND
  return stonezero::run_command_line(argc, argv, commands);
}
