#pragma once

#include "agent/bots/outside_net.h"
#include "python/bindings/bindings.h"

namespace stonezero::python {

// A net that is a Python function. That takes states, and gives (rows, actions) logits and (rows,
// 2) of score and draw, or among more than two players (rows, seats) shares. The result takes the
// GIL when called, and must outlive neither the game nor the function.
OutsideNet function_net(const Game& game, py::handle function);

}  // namespace stonezero::python
