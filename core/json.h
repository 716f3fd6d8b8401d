// For targets that link nlohmann/json.
#pragma once

#include <climits>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/error.h"

namespace stonezero {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// The library would wrap a large number, and has no defined answer for a larger one.
inline int count_of(const Json& number) {
  if (number.is_number_unsigned() && number.get<uint64_t>() <= INT_MAX) return number;
  throw InputError("a count must be a whole number from 0 to {}", INT_MAX);
}

// One line. File names need not be valid UTF-8, so bad bytes are replaced.
inline std::string json_text(const Json& object) {
  return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace stonezero
