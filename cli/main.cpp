// The `stonezero` executable. It links neither LibTorch nor Python.
#include "cli/command.h"
#include "cli/hand_over.h"

namespace stonezero {

// Each is in the file of its name in commands/.
Command games_command();
Command new_command();
Command check_command();
Command train_command();
Command export_command();
Command play_command();
Command analyze_command();
Command solve_command();
Command arena_command();
Command ugi_command();
Command gtp_command();
Command perft_command();
Command bench_command();

}  // namespace stonezero

int main(int argc, char** argv) {
  using namespace stonezero;
  // Its flags are in python/stonezero/_commands.py.
  const auto in_python = [](const char* name, const char* description) {
    return Command{name, description, {}, hand_over_to_python};
  };
  return run_command_line(
      argc, argv,
      {games_command(), new_command(), check_command(), train_command(),
       in_python("report", "Plot one or more runs on an HTML page"),
       in_python("balance", "Study a game's draws and fairness, and compare its variants"),
       export_command(), play_command(),
       in_python("serve", "Play in the browser: against a bot, on one device, or online"),
       analyze_command(), solve_command(), arena_command(), ugi_command(), gtp_command(),
       perft_command(), bench_command()});
}
