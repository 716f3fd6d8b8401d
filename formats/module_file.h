// The weights of a user's own torch module, in place of a run's model. docs/formats.md specifies
// it.
#pragma once

#include <cstdint>

#include "formats/stored_file.h"

namespace stonezero {

constexpr StoredFormat kModuleFormat = {"module", 1};
constexpr size_t kMaxModuleBytes = UINT32_MAX;
constexpr const char* kModuleInputsKey = "inputs";  // observation, or features

}  // namespace stonezero
