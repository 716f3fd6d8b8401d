#pragma once

#include <iostream>

#include "core/json.h"

namespace stonezero {

// File names need not be valid UTF-8, so bad bytes are replaced.
inline void print_json(const Json& object) {
  std::cout << object.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace stonezero
