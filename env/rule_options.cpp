#include "env/rule_options.h"

#include <algorithm>
#include <vector>

#include "core/error.h"

namespace stonezero {

std::string rule_value(const RuleOptions& given, std::string_view name, std::string_view fallback,
                       const std::vector<std::string_view>& choices, int low, int high) {
  const auto found = given.find(name);
  const std::string_view text = found == given.end() ? fallback : found->second;
  if (choices.empty()) {
    const auto number = parse_integer(trim(text));
    if (number && *number >= low && *number <= high) return std::to_string(*number);
    throw InputError("rule {} must be a whole number from {} to {}, not {}", name, low, high,
                     quote(text));
  }
  std::string value = lower(trim(text));
  if (std::ranges::find(choices, value) != choices.end()) return value;
  throw InputError("rule {} must be {}, not {}", name, join(choices, " or "), quote(text));
}

void check_known(std::string_view game, const RuleOptions& declared, const RuleOptions& given) {
  std::vector<std::string> names;
  for (const auto& [name, value] : declared) names.push_back(name);
  for (const auto& [name, value] : given) {
    if (declared.contains(name)) continue;
    throw InputError("unknown rule {}{}; {} has {}", quote(name), suggestion(name, names), game,
                     names.empty() ? "no rule options" : join(names, ", "));
  }
}

RuleOptions parse_rules(std::string_view text) {
  RuleOptions rules;
  for (const auto rule : words(text)) {
    auto [name, value] = key_and_value(rule, "a rule");
    rules[name] = std::move(value);
  }
  return rules;
}

std::string rules_text(const RuleOptions& rules) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : rules) parts.push_back(formatted("{}={}", name, value));
  return join(parts, " ");
}

}  // namespace stonezero
