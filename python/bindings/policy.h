#pragma once

#include "agent/bots/batch_policy.h"
#include "python/bindings/bindings.h"

namespace stonezero::python {

// `function(states, seeds)` gives the actions. The policy takes the GIL when called, and must not
// outlive the function.
inline BatchPolicy batch_policy(py::handle function) {
  return [function](StateSpan states, std::span<const uint64_t> seeds) {
    const WithGil locked;
    const auto arguments = py::make_tuple(States(states), to_array(seeds));
    const auto actions = call_python(function, arguments).cast<Array<Action>>();
    if (actions.size() != static_cast<py::ssize_t>(states.size()))
      throw RunError("a policy must answer every state");
    return std::vector(view(actions).begin(), view(actions).end());
  };
}

}  // namespace stonezero::python
