#pragma once

#include <stdexcept>

#include "core/text.h"

namespace stonezero {

// Its message is a whole text, or a pattern of {fmt} with its arguments.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : std::runtime_error(message) {}

  template <class First, class... Rest>
  Error(fmt::format_string<const First&, const Rest&...> pattern, const First& first,
        const Rest&... rest)
      : Error(formatted(pattern, first, rest...)) {}
};

// The caller's input is at fault: a position, move, option, config or file. Exit status 2.
class InputError : public Error {
 public:
  using Error::Error;
};

// Valid work failed while running. Exit status 1.
class RunError : public Error {
 public:
  using Error::Error;
};

}  // namespace stonezero
