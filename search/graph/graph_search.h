#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/thread_pool.h"
#include "search/graph/walker.h"

namespace stonezero {

// A graph, and the threads that search it. With one thread, a
// search is a function of the graph that it starts from.
class GraphSearch {
 public:
  // `game` must outlive this. The graph holds about `megabytes`.
  GraphSearch(const GameEncoding& game, EvaluatorFactory make_evaluator, size_t megabytes,
              const SearchSettings& settings = {});
  GraphSearch(const GraphSearch&) = delete;
  GraphSearch& operator=(const GraphSearch&) = delete;

  // Clears the graph, unless only the threads change. If it throws, nothing has changed.
  void configure(const SearchSettings& settings);
  const SearchSettings& settings() const { return settings_; }

  // Sets the root, an unfinished game. What the graph holds beyond it is kept, unless that would
  // take longer than `milliseconds`.
  // With `among`, the root has only those actions, and nothing is kept for it or from it.
  void set_root(StateRef root, int64_t milliseconds = INT64_MAX,
                std::span<const Action> among = {});
  // Runs a simulation for each untried action of the root, until so many are tried.
  int64_t widen(int actions);
  void clear() { graph_.clear(); }

  // Runs so many simulations, and returns how many it ran. It ends early once the root is proven,
  // the graph is full, or `enough` gives true. That is asked on this thread, before each of this
  // thread's simulations, with the number of those so far. Another thread may go on for a few more.
  int64_t run(int64_t simulations, const std::function<bool(int64_t)>& enough);

  const Graph& graph() const { return graph_; }
  Evaluator& evaluator() { return walkers_[0]->evaluator(); }  // this thread's, between runs

 private:
  const GameEncoding* game_;
  EvaluatorFactory make_evaluator_;
  SearchSettings settings_;
  Graph graph_;
  bool narrowed_ = false;
  std::unique_ptr<ThreadPool> pool_;
  std::vector<std::unique_ptr<Walker>> walkers_;  // one for each thread
};

}  // namespace stonezero
