#pragma once

#include "env/game_encoding.h"
#include "nn/evaluator.h"
#include "search/graph/graph.h"

namespace stonezero {

// The chances of the real results at a node, by a net's chances head. The graph holds only values,
// so this asks the net again, about at most so many positions on the best-searched lines.
FirstPlayerValue searched_chances(const GameEncoding& game, const Graph& graph, Graph::Id start,
                                  int positions, Evaluator& evaluator);

}  // namespace stonezero
