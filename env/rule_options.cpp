#include "env/rule_options.h"

#include <algorithm>
#include <vector>

#include "core/error.h"

namespace stonezero {
namespace {

std::string checked_value(const RuleSpec& spec, std::string_view given) {
  if (spec.choices.empty()) {
    const auto number = parse_integer(trim(given));
    if (number && *number >= spec.low && *number <= spec.high) return std::to_string(*number);
    throw InputError("rule {} must be a whole number from {} to {}, not {}", spec.name, spec.low,
                     spec.high, quote(given));
  }
  std::string value = lower(trim(given));
  const auto choices = words(spec.choices);
  if (std::ranges::find(choices, value) != choices.end()) return value;
  throw InputError("rule {} must be {}, not {}", spec.name, join(choices, " or "), quote(given));
}

}  // namespace

RuleOptions resolve_rules(std::string_view game, std::span<const RuleSpec> specs,
                          const RuleOptions& given) {
  RuleOptions rules;
  std::vector<std::string> names;
  for (const RuleSpec& spec : specs) {
    const auto found = given.find(spec.name);
    names.emplace_back(spec.name);
    rules[names.back()] = checked_value(spec, found == given.end() ? spec.fallback : found->second);
  }
  for (const auto& [name, value] : given) {
    if (rules.contains(name)) continue;
    throw InputError("unknown rule {}{}; {} has {}", quote(name), suggestion(name, names), game,
                     names.empty() ? "no rule options" : join(names, ", "));
  }
  return rules;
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
