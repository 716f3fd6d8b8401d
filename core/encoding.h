// Text files as editors and shells save them.
#pragma once

#include <string>
#include <string_view>

namespace stonezero {

// By its byte-order mark.
bool is_utf16(std::string_view bytes);

// From UTF-8 or UTF-16, without a leading byte-order mark. Throws an InputError for bad UTF-16.
std::string as_utf8(std::string_view bytes);

}  // namespace stonezero
