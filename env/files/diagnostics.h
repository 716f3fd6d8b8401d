#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace stonezero {

// The first error in a compiler's output, at the user's own line, and that line's text. `text` is
// the source's content.
std::string first_error(std::string_view output, const std::filesystem::path& source,
                        std::string_view text, const std::string& compiler);

}  // namespace stonezero
