#include "embed/c/guard.h"

#include "core/per_thread.h"
#include "embed/c/stonezero.h"

namespace stonezero::c_api {

std::string& last_error() { return per_thread<std::string, struct LastError>(); }

void check_range(std::string_view name, int64_t value, int64_t low, int64_t high) {
  if (value >= low && value <= high) return;
  throw InputError("{} must be from {} to {}, not {}", name, low, high, value);
}

}  // namespace stonezero::c_api

const char* stonezero_version() { return STONEZERO_VERSION; }

const char* stonezero_error() { return stonezero::c_api::last_error().c_str(); }
