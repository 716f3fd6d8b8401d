#include "agent/gtp/gtp.h"

#include <iostream>

#include "cli/command.h"
#include "cli/inputs.h"

namespace stonezero {
namespace {

constexpr int64_t kGtpMilliseconds = 1000;

struct GtpOptions {
  GameArgument game;
  BotArgument bot;
  BudgetArguments budget;

  void declare(Flags& flags) {
    game.declare(flags);
    bot.declare(flags);
    budget.declare(flags, std::to_string(kGtpMilliseconds));
  }
};

void gtp_main(const GtpOptions& options) {
  const auto game = options.game.load();
  serve_gtp(*game, options.bot.load(game, options.budget), options.budget.limits(kGtpMilliseconds),
            std::cin, std::cout);
}

}  // namespace

Command gtp_command() {
  return make_command("gtp", "Run a bot as an engine of the Go Text Protocol", gtp_main);
}

}  // namespace stonezero
