// A command is a file, cli/commands/NAME.cpp, that defines `Command NAME_command()` for main.cpp.
#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <vector>

#include "cli/flags.h"

namespace stonezero {

// `Options` is a struct whose `declare(Flags&)` binds its fields to flags. If it derives from
// Invocation, that part is filled too.
template <class Options>
Command make_command(std::string name, std::string description, void (*run)(const Options&)) {
  const auto options = std::make_shared<Options>();
  return {std::move(name), std::move(description),
          [options](Flags& flags) { options->declare(flags); },
          [options, run]([[maybe_unused]] const Invocation& invocation) {
            if constexpr (std::derived_from<Options, Invocation>) {
              static_cast<Invocation&>(*options) = invocation;
            }
            run(*options);
          }};
}

// The body of both executables: runs the command that the arguments name, reports any error, and
// returns the exit status.
int run_command_line(int argc, char** argv, const std::vector<Command>& commands);

}  // namespace stonezero
