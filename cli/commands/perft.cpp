#include <iostream>

#include "cli/command.h"
#include "cli/inputs.h"

namespace stonezero {
namespace {

struct PerftOptions {
  GameArgument game;
  int depth = 0;
  PositionArgument position;

  void declare(Flags& flags) {
    game.declare(flags);
    flags.number("DEPTH", depth, 0, 100, "Actions in a line").required();
    position.declare(flags);
  }
};

void perft_main(const PerftOptions& options) {
  const auto game = options.game.load();
  std::cout << game->perft(options.position.state(*game), options.depth) << '\n';
}

}  // namespace

Command perft_command() {
  return make_command("perft", "Count the lines of play of a given length", perft_main);
}

}  // namespace stonezero
