#pragma once

#include <string>
#include <string_view>

namespace stonezero {

// C++ without its comments, and with only the spacing that can change what it means. Stored files
// hold a hash of this, so it must not change.
std::string bare_code(std::string_view source);

}  // namespace stonezero
