#pragma once

#include <map>
#include <string>
#include <string_view>

namespace stonezero {

// Feeds bytes to a parser, and uses what it accepts. True if it accepted them. Anything but an
// InputError is a fault, and so is a broken round trip, which throws a std::logic_error.
using FuzzTarget = bool (*)(std::string_view bytes);

// Each has its inputs in tests/data/fuzz/<name>/.
const std::map<std::string, FuzzTarget>& fuzz_targets();

}  // namespace stonezero
