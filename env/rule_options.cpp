#include "env/rule_options.h"

#include <algorithm>
#include <vector>

#include "core/error.h"
#include "core/json.h"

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

double fraction_value(const RuleOptions& given, std::string_view name, double fallback, double low,
                      double high) {
  const auto found = given.find(name);
  if (found == given.end()) return fallback;
  const Json number = Json::parse(found->second, nullptr, false);  // which heeds no locale
  if (number.is_number() && number >= low && number <= high) return number.get<double>() + 0.0;
  throw InputError("rule {} must be a number from {} to {}, such as {}, not {}", name, low, high,
                   fallback, quote(found->second));
}

bool flag_value(const RuleOptions& given, std::string_view name) {
  const auto found = given.find(name);
  const std::string value = found == given.end() ? "off" : lower(trim(found->second));
  if (value == "on" || value == "true") return true;
  if (value == "off" || value == "false") return false;
  throw InputError("rule {} must be on or off, not {}", name, quote(value));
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
