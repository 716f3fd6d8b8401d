#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace stonezero {

// Option names and values, as text.
using RuleOptions = std::map<std::string, std::string, std::less<>>;

// The checked value of an option that a game declares, or its default. It is a choice, or with no
// `choices` a number in [low, high]. Throws an InputError.
std::string rule_value(const RuleOptions& given, std::string_view name, std::string_view fallback,
                       const std::vector<std::string_view>& choices, int low, int high);

// The same for a decimal fraction, and for a flag, which is "on" or "off".
double fraction_value(const RuleOptions& given, std::string_view name, double fallback, double low,
                      double high);
bool flag_value(const RuleOptions& given, std::string_view name);

// Throws an InputError if an option is given that the game has not declared.
void check_known(std::string_view game, const RuleOptions& declared, const RuleOptions& given);

// "a=1 b=2", in name order.
std::string rules_text(const RuleOptions& rules);
RuleOptions parse_rules(std::string_view text);  // throws an InputError

}  // namespace stonezero
