// Formatting by {fmt}. Call this in place of fmt::format, which only format.cpp compiles: in every
// file it would add seconds, and as a shared library it would have to ship with ours.
#pragma once

#include <fmt/format.h>

#include <string>

namespace stonezero {

std::string vformatted(fmt::string_view pattern, fmt::format_args arguments);

// pip's LibTorch brings fmt headers of another version, so nn/torch/ cannot call it.
template <class... Arguments>
std::string formatted(fmt::format_string<const Arguments&...> pattern,
                      const Arguments&... arguments) {
#if FMT_VERSION < 120000
  return vformatted(pattern, fmt::make_format_args(arguments...));
#else
  return vformatted(pattern.get(), fmt::make_format_args(arguments...));
#endif
}

}  // namespace stonezero
