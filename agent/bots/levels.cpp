#include "agent/bots/levels.h"

#include <array>

#include "core/error.h"

namespace stonezero {

Budget level_budget(int64_t level) {
  // Nodes, not time, so that a level is the same opponent on any machine.
  constexpr std::array<Budget, kLevels> kBudgets = {{
      {.nodes = 1, .temperature = 2},
      {.nodes = 4, .temperature = 0.8F},
      {.nodes = 12, .temperature = 0.65F},
      {.nodes = 40, .temperature = 0.55F},
      {.nodes = 400, .temperature = 0.45F},
      {.nodes = 100'000, .temperature = 0.1F},
  }};
  if (level < 1 || level > kLevels) {
    throw InputError("level must be from 1 to {}, not {}", kLevels, level);
  }
  return kBudgets[level - 1];
}

}  // namespace stonezero
