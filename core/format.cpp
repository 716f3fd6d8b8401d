#define FMT_HEADER_ONLY
#include "core/format.h"

namespace stonezero {

std::string vformatted(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

}  // namespace stonezero
