#include "agent/ugi/ugi.h"

#include <iostream>

#include "cli/command.h"
#include "cli/inputs.h"

namespace stonezero {
namespace {

struct UgiOptions {
  GameArgument game;
  BotArgument bot;

  void declare(Flags& flags) {
    game.declare(flags);
    bot.declare(flags);
  }
};

void ugi_main(const UgiOptions& options) {
  const auto game = options.game.load();
  serve_ugi(*game, options.bot.load(game), std::cin, std::cout);
}

}  // namespace

Command ugi_command() {
  return make_command("ugi", "Run a bot as an engine of the Universal Game Interface", ugi_main);
}

}  // namespace stonezero
