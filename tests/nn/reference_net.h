#pragma once

#include "nn/evaluator.h"
#include "nn/net.h"

namespace stonezero {

// An exported net's answers, worked out in doubles just as docs/formats.md describes them.
Evaluations by_definition(const Net& net, const PositionBatch& batch);

// Holds our evaluators to that, in floats and in integers, under each instruction set.
void expect_as_defined(const Net& net, const PositionBatch& batch, float integer_tolerance);

}  // namespace stonezero
