#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

namespace stonezero {

// Option names and values, as text.
using RuleOptions = std::map<std::string, std::string, std::less<>>;

// An option that a game declares: a choice, or with `choices` empty a number in [low, high].
struct RuleSpec {
  std::string_view name;
  std::string_view fallback;
  std::string_view choices = {};  // NOLINT(readability-redundant-member-init): may be left out
  int low = 0;
  int high = 0;
};

// Every declared option with its checked value or its default. Throws an InputError.
RuleOptions resolve_rules(std::string_view game, std::span<const RuleSpec> specs,
                          const RuleOptions& given);

// "a=1 b=2", in name order.
std::string rules_text(const RuleOptions& rules);
RuleOptions parse_rules(std::string_view text);  // throws an InputError

}  // namespace stonezero
