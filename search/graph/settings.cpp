#include "search/graph/settings.h"

#include "core/error.h"
#include "core/thread_pool.h"

namespace stonezero {

std::vector<Setting> search_settings(SearchSettings& settings) {
  return {
      {"threads", &settings.threads, 1, kMaxThreads,
       "Threads that search one position together. Only one thread repeats its search exactly"},
      {"exploration", &settings.exploration, 0.001, 100,
       "PUCT's constant. With more, the search is wider and follows the net's policy for longer"},
      {"fpu_reduction", &settings.fpu_reduction, 0, 10,
       "An untried move counts as worse than its position by this, times the square root of the "
       "prior of the moves already tried"},
      {"policy_temperature", &settings.policy_temperature, 0.1, 100,
       "The search divides the net's logits by this. With more, it tries unlikely moves sooner"},
  };
}

std::vector<std::string> search_setting_names() {
  SearchSettings any;
  std::vector<std::string> names;
  for (const Setting& row : search_settings(any)) names.push_back(row.name);
  return names;
}

void SearchSettings::set(std::string_view name, const std::string& value) {
  for (const Setting& row : search_settings(*this)) {
    if (row.name != lower(name)) continue;
    row.set_text(value);
    return;
  }
  const std::vector<std::string> names = search_setting_names();
  throw InputError("no search setting is named {}{}; they are {}", quote(name),
                   suggestion(name, names), join(names, ", "));
}

}  // namespace stonezero
