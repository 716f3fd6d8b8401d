#pragma once

#include <iostream>

#include "core/json.h"

namespace stonezero {

inline void print_json(const Json& object) { std::cout << json_text(object) << '\n'; }

}  // namespace stonezero
