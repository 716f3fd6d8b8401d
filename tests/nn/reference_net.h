#pragma once

#include "nn/evaluator.h"
#include "nn/net.h"

namespace stonezero {

// An exported net's answers, worked out in doubles just as docs/formats.md describes them.
Evaluations by_definition(const Net& net, const PositionBatch& batch);

}  // namespace stonezero
