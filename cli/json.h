#pragma once

#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>

namespace stonezero {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// File names need not be valid UTF-8, so bad bytes are replaced.
inline void print_json(const Json& object) {
  std::cout << object.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace stonezero
