// For targets that link nlohmann/json.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

namespace stonezero {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// One line. File names need not be valid UTF-8, so bad bytes are replaced.
inline std::string json_text(const Json& object) {
  return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace stonezero
