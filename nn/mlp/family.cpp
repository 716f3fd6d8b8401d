#include "nn/mlp/float_evaluator.h"
#include "nn/mlp/integer_evaluator.h"
#include "nn/mlp/spec.h"

namespace stonezero::mlp {

extern const NetFamily kFamily;
constexpr NetFamily kFamily = {
    .name = "mlp",
    .examples = "mlp:256-64, mlp:256x2",
    .parse = MlpSpec::parse,
    .cpu_evaluators =
        [](const Net& net, bool integers) {
          return integers ? copies_of(IntegerMlpEvaluator(net)) : copies_of(MlpEvaluator(net));
        },
    .integers = "int8",
    .repays_a_gpu = false,
    .threads_per_learner_thread = 2,
    .smallest_batch_part = 128,
};

}  // namespace stonezero::mlp
