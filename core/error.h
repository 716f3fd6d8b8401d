#pragma once

#include <stdexcept>

#include "core/text.h"

namespace stonezero {

// The caller's input is at fault: a position, move, option, config or file. Exit status 2.
class InputError : public std::runtime_error {
 public:
  template <class... Parts>
  explicit InputError(const Parts&... parts) : std::runtime_error(concat(parts...)) {}
};

// Valid work failed while running. Exit status 1.
class RunError : public std::runtime_error {
 public:
  template <class... Parts>
  explicit RunError(const Parts&... parts) : std::runtime_error(concat(parts...)) {}
};

}  // namespace stonezero
