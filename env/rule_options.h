#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace stonezero {

// Option names and values, as text.
using RuleOptions = std::map<std::string, std::string, std::less<>>;

// An option that a game declares: a choice, or with `choices` empty a number in [low, high].
struct RuleSpec {
  std::string_view name;
  std::string_view fallback;
  std::vector<std::string_view> choices;
  int low = 0;
  int high = 0;
};

// The option's checked value among those given, or its default. Throws an InputError.
std::string rule_value(const RuleSpec& spec, const RuleOptions& given);

// Throws an InputError if an option is given that the game has not declared.
void check_known(std::string_view game, const RuleOptions& declared, const RuleOptions& given);

// "a=1 b=2", in name order.
std::string rules_text(const RuleOptions& rules);
RuleOptions parse_rules(std::string_view text);  // throws an InputError

}  // namespace stonezero
