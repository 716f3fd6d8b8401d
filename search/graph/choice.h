// What a searched graph recommends. Walkers may be at work meanwhile.
#pragma once

#include <vector>

#include "search/graph/graph.h"

namespace stonezero {

// Among proven children, the edge that is best for the mover: the quickest win, the slowest loss.
// -1 if none is proven.
int best_proven_edge(const Graph& graph, const Graph::Node& node);

// A node's tried edges, the best to play first.
std::vector<int> ranked_edges(const Graph& graph, const Graph::Node& node);

// The best action at the root, then the expected replies. Never empty.
std::vector<Action> principal_line(const Graph& graph);

// The same after this action, which must have been tried.
std::vector<Action> principal_line(const Graph& graph, Action first);

}  // namespace stonezero
