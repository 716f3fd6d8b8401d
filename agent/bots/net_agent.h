#pragma once

#include <memory>

#include "agent/bots/agent.h"
#include "nn/cache.h"
#include "nn/cpu/cpu_evaluator.h"
#include "search/puct.h"
#include "search/search.h"

namespace stonezero {

// A trained net with a PUCT search, on one thread. A search builds on the last one's tree where
// that holds its position, and ends early when its memory is full.
class NetAgent final : public Agent {
 public:
  NetAgent(std::shared_ptr<const Game> game, const Net& net, int64_t megabytes = kDefaultMegabytes);

  void new_game(uint64_t seed) override;
  void limit_memory(int64_t megabytes) override;
  void report_to(const Report& report) override { report_ = report; }
  Analysis think(const State& state, const Budget& budget) override;

 private:
  struct Memory {
    Memory(const Game& game, Evaluator& evaluator, Selector& selector, size_t megabytes);

    EvaluationCache cache;
    CachedEvaluator cached;
    Search search;
  };

  std::shared_ptr<const Game> game_;
  std::unique_ptr<Evaluator> evaluator_;
  PuctSelector selector_;
  std::unique_ptr<Memory> memory_;
  Random random_;
  Report report_;
};

}  // namespace stonezero
