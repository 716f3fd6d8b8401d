#pragma once

#include <optional>
#include <tuple>

#include "agent/bot_names.h"

namespace stonezero::python {

using Limit = std::optional<int64_t>;
using Limits = std::tuple<Limit, Limit, Limit>;  // one of nodes, milliseconds and a level

inline Budget budget_of(const Limits& limits) {
  const auto [nodes, milliseconds, level] = limits;
  return NamedBudget{nodes, milliseconds, level}.budget();
}

}  // namespace stonezero::python
