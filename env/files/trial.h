// Runs a game's code where a crash or an endless loop in it harms nothing, and can be explained.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "env/rules/rule_book.h"

namespace stonezero {

using TableSource = std::function<const abi::Table&()>;
using Trial = std::function<std::string(const std::shared_ptr<const RuleBook>&, CallTrace&)>;

// Calls both in another process, and returns what `trial` does. Throws an InputError that says what
// went wrong, and shows the position where it did.
std::string run_trial(const TableSource& table, const RuleOptions& options, const Trial& trial);

}  // namespace stonezero
