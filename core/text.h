// Text helpers. None depends on the user's locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/format.h"

namespace stonezero {

template <class Range>
std::string join(const Range& parts, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& part : parts) {
    text += formatted("{}{}", before, part);
    before = separator;
  }
  return text;
}

// The views point into `text`.
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::vector<std::string_view> words(std::string_view text);

// A file's text, without a byte-order mark. Throws an InputError if no UTF-8 could begin as it
// does.
std::string_view utf8_text(std::string_view bytes);

std::string lower(std::string_view text);

// A user's text for a message: in quotes, cut short, with control characters escaped.
std::string quote(std::string_view text);

// " (did you mean 'x'?)" when one of `names` is close to `typed`, else nothing.
std::string suggestion(std::string_view typed, const std::vector<std::string>& names);

// Splits KEY=VALUE, or throws an InputError that names `flag`.
std::pair<std::string, std::string> key_and_value(std::string_view text, std::string_view flag);

// Empty unless the whole text is one finite number.
std::optional<int64_t> parse_integer(std::string_view text);
std::optional<double> parse_real(std::string_view text);  // for the commands, which set no locale

std::string percent(double share, int decimals = 0);
std::string abbreviate(double count);  // 1.23M

}  // namespace stonezero
