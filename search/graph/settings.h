// The settings of a model's search in play. Bots' names, UGI options, Python, the C API and the
// manual all read the table.
#pragma once

#include <vector>

#include "core/setting.h"

namespace stonezero {

struct SearchSettings {
  int threads = 1;
  // These two are multiplied by the game's value_scale.
  double exploration = 0.8;
  double fpu_reduction = 0.2;
  double policy_temperature = 2.5;  // a policy trained on Gumbel's targets is too sharp

  // The name ignores letter case. Throws an InputError that lists the names, or gives the range.
  void set(std::string_view name, const std::string& value);

  bool operator==(const SearchSettings&) const = default;
};

// The rows point into `settings`.
std::vector<Setting> search_settings(SearchSettings& settings);
std::vector<std::string> search_setting_names();

}  // namespace stonezero
