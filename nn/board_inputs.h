// Nets that see the stones alone, as other projects' do, so that speeds can be compared.
#pragma once

#include "nn/evaluator.h"

namespace stonezero {

// What such a net is sized for. Its lists keep room for all of the game's features.
GameInfo with_board_inputs(GameInfo info);

// `evaluators` are of such a net, and `info` is the game's own.
EvaluatorFactory given_board_inputs(EvaluatorFactory evaluators, const GameInfo& info);

}  // namespace stonezero
