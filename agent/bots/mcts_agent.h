#pragma once

#include <memory>

#include "agent/bots/agent.h"
#include "env/game.h"
#include "search/mcts.h"

namespace stonezero {

// Plain MCTS as a player: it takes the most visited action, with no check of the endgame. Each
// search starts afresh, and ends early when its memory is full.
class MctsAgent final : public SearchingAgent {
 public:
  explicit MctsAgent(std::shared_ptr<const Game> game);

  void new_game(uint64_t seed) override { random_ = Random(seed); }
  void limit_memory(int64_t megabytes) override;
  void report_to(const Report& report) override { report_ = report; }
  Analysis search(const State& state, const Budget& budget, bool afresh) override;
  void foretell(Analysis& analysis) override;

 private:
  bool reaches(const State& state, int64_t depth) const;
  Analysis read_tree(const State& state) const;

  std::shared_ptr<const Game> game_;
  Mcts search_;
  Random random_;
  Report report_;
};

}  // namespace stonezero
