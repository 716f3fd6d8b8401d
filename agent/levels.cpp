#include "agent/levels.h"

#include <array>

#include "core/error.h"

namespace stonezero {

Budget level_budget(int64_t level) {
  // Nodes, not time, so that a level is the same opponent on any machine.
  constexpr std::array<Budget, kLevels> kBudgets = {{
      {.nodes = 1, .temperature = 2},
      {.nodes = 4, .temperature = 0.8F},
      {.nodes = 24, .temperature = 0.5F},
      {.nodes = 200, .temperature = 0.35F},
      {.nodes = 4000, .temperature = 0.25F},
      {.milliseconds = 1000, .temperature = 0.2F},
  }};
  if (level < 1 || level > kLevels) {
    throw InputError("level must be from 1 to ", kLevels, ", not ", level);
  }
  return kBudgets[level - 1];
}

}  // namespace stonezero
