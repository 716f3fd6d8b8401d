#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/thread_pool.h"
#include "nn/cache.h"
#include "search/graph/walker.h"

namespace stonezero {

// A graph, the cache of a net's answers, and the threads that search with them. With one thread, a
// search is a function of the graph that it starts from.
class GraphSearch {
 public:
  // `game` must outlive this. The graph and the cache together hold about `megabytes`.
  GraphSearch(const Game& game, EvaluatorFactory make_evaluator, size_t megabytes,
              const SearchSettings& settings = {});
  ~GraphSearch();
  GraphSearch(const GraphSearch&) = delete;
  GraphSearch& operator=(const GraphSearch&) = delete;

  // Clears the graph, unless only the threads change. If it throws, nothing has changed.
  void configure(const SearchSettings& settings);
  const SearchSettings& settings() const { return settings_; }

  // Sets the root, an unfinished game. With `reuse`, what the graph holds beyond it is kept.
  void set_root(StateRef root, bool reuse);
  void clear() { graph_.clear(); }

  // Runs so many simulations, and returns how many it ran. It ends early once the root is proven,
  // the graph is full, or `enough` gives true. That is asked on this thread, before each of this
  // thread's simulations, with the number of those so far. Another thread may go on for a few more.
  int64_t run(int64_t simulations, const std::function<bool(int64_t)>& enough);

  const Graph& graph() const { return graph_; }

 private:
  struct Worker;

  const Game* game_;
  EvaluatorFactory make_evaluator_;
  SearchSettings settings_;
  EvaluationCache cache_;
  Graph graph_;
  std::unique_ptr<ThreadPool> pool_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace stonezero
