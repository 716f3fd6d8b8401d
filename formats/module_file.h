// The weights of a user's own torch module, in place of a run's model. docs/formats.md specifies
// it.
#pragma once

#include "formats/stored_file.h"

namespace stonezero {

constexpr StoredFormat kModuleFormat = {"module", 1};
constexpr size_t kMaxModuleBytes = size_t{1} << 32;
constexpr const char* kModuleInputsKey = "inputs";  // observation, or features

}  // namespace stonezero
