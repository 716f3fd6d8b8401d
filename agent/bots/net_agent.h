#pragma once

#include <memory>

#include "agent/bots/agent.h"
#include "env/game.h"
#include "search/graph/graph_search.h"

namespace stonezero {

// A trained net with a graph search. A search builds on the last one's graph where that holds its
// position, and ends early when its memory is full.
class NetAgent final : public SearchingAgent {
 public:
  NetAgent(std::shared_ptr<const Game> game, EvaluatorFactory evaluators, ChanceSource chances,
           int64_t megabytes = kDefaultMegabytes);

  void new_game(uint64_t seed) override;
  void limit_memory(int64_t megabytes) override;
  void configure(const SearchSettings& settings) override { search_->configure(settings); }
  void report_to(const Report& report) override { report_ = report; }
  Analysis search(const State& state, const Budget& budget, bool afresh) override;
  void decide(const State& state, const Budget& budget, const Stopwatch& clock,
              Analysis& analysis) override;
  void foretell(Analysis& analysis) override;

 private:
  std::shared_ptr<const Game> game_;
  EvaluatorFactory evaluators_;
  ChanceSource chances_;
  std::unique_ptr<GraphSearch> search_;
  Random random_;
  Report report_;
};

}  // namespace stonezero
