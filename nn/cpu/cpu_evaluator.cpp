#include "nn/cpu/cpu_evaluator.h"

#include <cstdlib>

#include "core/error.h"
#include "core/isa.h"
#include "core/log.h"
#include "nn/cpu/integer_mlp.h"
#include "nn/cpu/mlp.h"
#include "nn/cpu/resnet.h"

namespace stonezero {
namespace {

// An MLP of one layer has no product for bytes to speed up.
bool uses_integers(const NetShape& shape) {
  return !wants_floats() && shape.widths.size() != 1 && current_kernels().integer != nullptr;
}

}  // namespace

std::unique_ptr<Evaluator> make_cpu_evaluator(const Net& net, Precision precision) {
  const bool integers = precision == Precision::kFast && uses_integers(net.shape);
  if (net.shape.residual()) return std::make_unique<ResNetEvaluator>(net, integers);
  if (integers) return std::make_unique<IntegerMlpEvaluator>(net);
  return std::make_unique<MlpEvaluator>(net);
}

bool wants_floats() {
  const char* setting = std::getenv("STONEZERO_PRECISION");
  const std::string wanted = setting == nullptr ? "" : lower(trim(setting));
  if (wanted.empty() || wanted == "float") return !wanted.empty();
  throw InputError("STONEZERO_PRECISION is {}; it may be float, or unset", quote(setting));
}

void check_cpu_settings() {
  const char* kernels = std::getenv("STONEZERO_KERNELS");
  const std::string_view used = isa_name(current_isa());
  if (kernels != nullptr && *kernels != '\0' && lower(trim(kernels)) != used) {
    warn(formatted("this processor cannot run STONEZERO_KERNELS={}, so it runs {}", kernels, used));
  }
  wants_floats();
}

std::string arithmetic_name(const NetShape& shape) {
  return formatted("{}{}", isa_name(current_isa()), uses_integers(shape) ? ", int8" : ", float");
}

}  // namespace stonezero
