#pragma once

#include <memory>
#include <string>

#include "nn/evaluator.h"
#include "nn/net.h"

namespace stonezero {

enum class Precision : uint8_t {
  kFloat,
  // For searching: the hidden layers run in integers where the processor is faster so, unless
  // STONEZERO_PRECISION=float is in the environment.
  kFast,
};

// Runs a net on one core, with its own copy of the weights: cores that read the same ones slow
// each other down. A position's answer is the same, bit for bit, in any batch.
std::unique_ptr<Evaluator> make_cpu_evaluator(const Net& net, Precision precision);

// The net is quantized here, once, and each evaluator is a copy.
EvaluatorFactory cpu_evaluators_of(const Net& net, Precision precision);

// The same, for searching.
EvaluatorFactory cpu_evaluators(const std::shared_ptr<const Net>& net);

bool wants_floats();  // STONEZERO_PRECISION=float

// Throws an InputError if STONEZERO_KERNELS or STONEZERO_PRECISION is wrong.
void check_cpu_settings();

// What kFast comes to for this shape, such as "avx2, int8".
std::string arithmetic_name(const NetShape& shape);

}  // namespace stonezero
