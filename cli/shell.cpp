#include "cli/shell.h"

#include <cstdlib>

#include "core/text.h"

namespace stonezero {

std::string shell_word(const std::string& text) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyz0123456789_-+=./:@";
  if (lower(text).find_first_not_of(kPlain) == std::string::npos) return text;
  return formatted("'{}'", join(split(text, '\''), "'\\''"));
}

std::string command_word(const std::string& program) {
  const char* script = std::getenv("STONEZERO_COMMAND");  // set by scripts/stonezero
  return shell_word(script != nullptr ? script : program);
}

}  // namespace stonezero
