#include "core/encoding.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <filesystem>

#include "core/error.h"

namespace stonezero {

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

// A path is the standard library's one converter of encodings that is not deprecated.
std::string as_utf8(std::string_view bytes) try {
  if (!is_utf16(bytes)) return std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  std::u16string units(bytes.size() / 2, 0);
  std::memcpy(units.data(), bytes.data(), 2 * units.size());
  if (units[0] != u'\uFEFF')
    std::ranges::transform(units, units.begin(), [](uint16_t unit) { return std::rotl(unit, 8); });
  return std::filesystem::path(units.substr(1)).string();
} catch (const std::system_error&) {
  throw InputError("it is not valid UTF-16");
}

}  // namespace stonezero
