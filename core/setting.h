#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

namespace stonezero {

// One row of a table. It points at a member of a config, whose initializer is its default.
struct Setting {
  std::string name;
  std::variant<std::string*, int*, int64_t*, double*, bool*> member;
  double low = 0;  // the range of a number
  double high = 0;
  std::string_view help;
  bool fixed = false;  // a run's checkpoints are bound to it, so a resume cannot change it

  bool is_text() const { return std::holds_alternative<std::string*>(member); }
  bool is_switch() const { return std::holds_alternative<bool*>(member); }
  bool is_whole() const { return !is_text() && !std::holds_alternative<double*>(member); }

  std::string text() const;  // the shortest that reads back the same
  double number() const;

  // Both throw an InputError that gives the name and the range.
  void set_text(const std::string& value) const;
  void set_number(double value) const;
};

}  // namespace stonezero
