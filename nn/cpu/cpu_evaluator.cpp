#include "nn/cpu/cpu_evaluator.h"

#include <cstdlib>

#include "core/error.h"
#include "core/isa.h"
#include "core/log.h"
#include "nn/kernels/kernels.h"

namespace stonezero {
namespace {

bool uses_integers(const NetShape& shape) {
  return !wants_floats() && shape.spec->gains_from_integers() &&
         current_kernels().integer != nullptr;
}

}  // namespace

EvaluatorFactory cpu_evaluators_of(const Net& net, Precision precision) {
  const bool integers = precision == Precision::kFast && uses_integers(net.shape);
  const auto make = net.shape.family->cpu_evaluators;
  return net.form == NetForm::kExported ? make(net, integers)
                                        : make(net.in_form(NetForm::kExported), integers);
}

std::unique_ptr<Evaluator> make_cpu_evaluator(const Net& net, Precision precision) {
  return cpu_evaluators_of(net, precision)();
}

EvaluatorFactory cpu_evaluators(const std::shared_ptr<const Net>& net) {
  return cpu_evaluators_of(*net, Precision::kFast);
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
  return formatted("{}, {}", isa_name(current_isa()),
                   uses_integers(shape) ? shape.family->integers : "float");
}

}  // namespace stonezero
