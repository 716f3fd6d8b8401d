#include "cli/command.h"

#include <iostream>

#include "agent/bot_names.h"
#include "core/log.h"
#include "core/os/machine.h"
#include "core/stopwatch.h"
#include "env/registry.h"
#include "nn/cpu/cpu_evaluator.h"

namespace stonezero {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;

std::string footer() {
  return formatted(
      "GAME is one of {}, or a game file such as my_game.cpp.\nBOT is {}.\nAny but an outside "
      "engine may end in its own budget: @level=N, @nodes=N or @movetime=MS.",
      join(game_names(), ", "), bot_kinds_text());
}

int fail(std::string_view message, int status) {
  std::cerr << "stonezero: error: " << message << '\n';
  return status;
}

}  // namespace

int run_command_line(int argc, char** argv, const std::vector<Command>& commands) {
  const bool has_output = fill_standard_streams();  // the trainer and Python find them filled
  try {
    Invocation invocation = {{argv, argv + argc}};
    if (const Command* command = parse_arguments(commands, footer(), invocation)) {
      if (invocation.verbose) set_log_level(LogLevel::kDetail);
      log_detail(formatted("usable cores: {}; memory: {} MB", usable_cores(),
                           usable_memory_bytes() >> 20));
      if (command->declare) check_cpu_settings();  // or else Python does
      const SuspensionWatch watch;
      command->run(invocation);
    }
    return has_output && std::cout.flush() ? 0 : fail("cannot write to standard output", kFailed);
  } catch (const InputError& error) {
    return fail(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", kFailed);
  } catch (const std::exception& error) {
    return fail(error.what(), kFailed);
  }
}

}  // namespace stonezero
