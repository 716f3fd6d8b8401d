#pragma once

#include <memory>

#include "agent/agent.h"
#include "nn/cache.h"
#include "nn/cpu/cpu_evaluator.h"
#include "search/puct.h"
#include "search/search.h"

namespace stonezero {

// A trained net with a PUCT search, on one thread.
class NetAgent final : public Agent {
 public:
  // A search ends early at either limit. Together they hold it under 500 MB.
  static constexpr int64_t kMaxSimulations = 2'000'000;
  static constexpr size_t kMaxEdges = 32'000'000;

  NetAgent(std::shared_ptr<const Game> game, const Net& net);

  void new_game(uint64_t /*seed*/) override {}
  Analysis think(const State& state, const Budget& budget) override;

 private:
  std::shared_ptr<const Game> game_;
  CpuEvaluator evaluator_;
  EvaluationCache cache_;
  CachedEvaluator cached_;
  PuctSelector selector_;
  Search search_;
};

}  // namespace stonezero
