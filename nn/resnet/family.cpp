#include "nn/resnet/evaluator.h"
#include "nn/resnet/spec.h"

namespace stonezero {

extern const NetFamily kResNetFamily;
constexpr NetFamily kResNetFamily = {
    .name = "resnet",
    .examples = "resnet:4x32",
    .parse = ResNetSpec::parse,
    .cpu_evaluators = [](const Net& net,
                         bool integers) { return copies_of(ResNetEvaluator(net, integers)); },
    .repays_a_gpu = true,
    .threads_per_learner_thread = 1,  // learning takes longer than self-play
    .smallest_batch_part = 32,
};

}  // namespace stonezero
