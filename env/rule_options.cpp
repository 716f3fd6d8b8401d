#include "env/rule_options.h"

#include <algorithm>
#include <vector>

#include "core/error.h"

namespace stonezero {

std::string rule_value(const RuleSpec& spec, const RuleOptions& given) {
  const auto found = given.find(spec.name);
  const std::string_view text = found == given.end() ? spec.fallback : found->second;
  if (spec.choices.empty()) {
    const auto number = parse_integer(trim(text));
    if (number && *number >= spec.low && *number <= spec.high) return std::to_string(*number);
    throw InputError("rule {} must be a whole number from {} to {}, not {}", spec.name, spec.low,
                     spec.high, quote(text));
  }
  std::string value = lower(trim(text));
  if (std::ranges::find(spec.choices, value) != spec.choices.end()) return value;
  throw InputError("rule {} must be {}, not {}", spec.name, join(spec.choices, " or "),
                   quote(text));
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
