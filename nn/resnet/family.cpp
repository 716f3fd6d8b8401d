#include "nn/resnet/evaluator.h"
#include "nn/resnet/spec.h"

namespace stonezero::resnet {

extern const NetFamily kFamily;
constexpr NetFamily kFamily = {
    .name = "resnet",
    .examples = "resnet:4x32",
    .parse = ResNetSpec::parse,
    .cpu_evaluators = [](const Net& net,
                         bool integers) { return copies_of(ResNetEvaluator(net, integers)); },
    .integers = "int8",
    .repays_a_gpu = true,
    .threads_per_learner_thread = 1,  // learning takes longer than self-play
    .smallest_batch_part = 32,
};

}  // namespace stonezero::resnet
