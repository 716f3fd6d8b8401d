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

}  // namespace stonezero
