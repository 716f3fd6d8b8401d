#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "search/gumbel/gumbel_search.h"

namespace stonezero {

// Where the verdicts go. The caller owns the arrays, each with a row for every root.
struct VerdictArrays {
  int64_t* action;
  float* policy;  // (roots, actions)
  float* value;   // the mover's score
};

// Searches any number of unfinished games, a batch at a time on each thread. A verdict depends on
// the net, the seed and the root's place alone. If `stop` is raised, the arrays are incomplete.
void search_all(const GameEncoding& game, StateSpan roots, const GumbelConfig& config,
                uint64_t seed, const EvaluatorFactory& make_evaluator, int threads,
                const std::atomic<bool>& stop, const VerdictArrays& out);

}  // namespace stonezero
