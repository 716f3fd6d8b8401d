#include "core/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "core/error.h"

namespace stonezero {
namespace {

constexpr std::string_view kSpace = " \t\r\n\f\v";
constexpr size_t kLongestQuote = 80;

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) + 1 - first);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (true) {
    const size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> found;
  for (text = trim(text); !text.empty(); text = trim(text.substr(found.back().size()))) {
    found.push_back(text.substr(0, text.find_first_of(kSpace)));
  }
  return found;
}

std::string_view utf8_text(std::string_view bytes) {
  if (bytes.starts_with('\xFE') || bytes.starts_with('\xFF')) {
    throw InputError("it is not UTF-8 text, and may be UTF-16; save it as UTF-8");
  }
  return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::string quote(std::string_view text) {
  std::string result = "'";
  for (const char letter : text.substr(0, kLongestQuote)) {
    const auto code = static_cast<unsigned char>(letter);
    // Bytes past ASCII are escaped too: no valid input has them, and look-alikes become visible.
    if (code < ' ' || code > '~') {
      result += formatted("\\x{:02x}", code);
    } else {
      result += letter;
    }
  }
  return result + (text.size() > kLongestQuote ? "...'" : "'");
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& names) {
  const std::string wanted = lower(typed.substr(0, kLongestQuote));
  std::string hint;
  size_t nearest = std::max<size_t>(3, (wanted.size() / 3) + 1);
  for (const std::string& name : names) {
    // A dotted name also matches by its last part.
    const size_t distance = std::min(edit_distance(wanted, name),
                                     edit_distance(wanted, name.substr(name.rfind('.') + 1)));
    if (distance < nearest) {
      nearest = distance;
      hint = formatted(" (did you mean '{}'?)", name);
    }
  }
  return hint;
}

std::pair<std::string, std::string> key_and_value(std::string_view text, std::string_view flag) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos) {
    throw InputError("{} takes KEY=VALUE, not {}", flag, quote(text));
  }
  return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

std::optional<int64_t> parse_integer(std::string_view text) {
  int64_t value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<double> parse_real(std::string_view text) {
  // Apple's standard library has no from_chars for doubles.
  const std::string digits(text);
  char* stop = nullptr;
  const double value = std::strtod(digits.c_str(), &stop);
  if (digits.empty() || stop != digits.data() + digits.size() || !std::isfinite(value))
    return std::nullopt;
  return value;
}

std::string percent(double share, int decimals) {
  return formatted("{:.{}f}%", 100 * share, decimals);
}

std::string abbreviate(double count) {
  if (count >= 999'500) return formatted("{:.{}f}M", count / 1e6, count < 1e7 ? 2 : 1);
  return count >= 1e4 ? formatted("{:.0f}k", count / 1e3) : formatted("{:.0f}", count);
}

}  // namespace stonezero
