#include "core/setting.h"

#include <cmath>

#include "core/error.h"

namespace stonezero {
namespace {

// `typed` is the value as a message should show it. NaN stands for what is no number.
void store(const Setting& row, double value, std::string_view typed) {
  if (std::isnan(value) || value < row.low || value > row.high ||
      (row.is_whole() && value != std::floor(value))) {
    throw InputError("{} must be a {}number from {} to {}, not {}", row.name,
                     row.is_whole() ? "whole " : "", row.low, row.high, typed);
  }
  std::visit(
      [&]<class T>(T* field) {
        if constexpr (std::is_arithmetic_v<T>) *field = static_cast<T>(value);
      },
      row.member);
}

}  // namespace

std::string Setting::text() const {
  return std::visit([](const auto* field) { return formatted("{}", *field); }, member);
}

double Setting::number() const {
  return std::visit(
      []<class T>(const T* field) -> double {
        if constexpr (std::is_arithmetic_v<T>) return static_cast<double>(*field);
        return NAN;
      },
      member);
}

void Setting::set_text(const std::string& value) const {
  if (is_text()) {
    *std::get<std::string*>(member) = value;
    return;
  }
  if (is_switch()) {
    const std::string word = lower(trim(value));
    const bool on = word == "true" || word == "yes" || word == "on" || word == "1";
    if (!on && word != "false" && word != "no" && word != "off" && word != "0")
      throw InputError("{} must be true or false, not {}", name, quote(value));
    *std::get<bool*>(member) = on;
    return;
  }
  std::string digits(trim(value));
  std::erase(digits, '_');
  store(*this, parse_real(digits).value_or(NAN), quote(value));
}

void Setting::set_number(double value) const { store(*this, value, formatted("{}", value)); }

}  // namespace stonezero
