#pragma once

#include "agent/bots/agent.h"

namespace stonezero {

// One move's search, run a little at a time by a caller that cannot wait, such as a game loop.
// Only the time inside the slices counts against the budget.
class SlicedSearch {
 public:
  // The game must be unfinished. The agent must outlive this, and do nothing else meanwhile.
  SlicedSearch(Agent& agent, State state, Budget budget)
      : agent_(&agent), state_(std::move(state)), budget_(std::move(budget)) {}

  // Thinks for about so long, or less. False once the choice is made.
  bool advance(int64_t milliseconds);

  const State& state() const { return state_; }
  bool decided() const { return stage_ == Stage::kDecided; }
  Analysis analysis() const;  // with its chances; there must have been a slice

 private:
  enum class Stage : uint8_t { kNew, kSearching, kSearched, kDecided };

  Agent* agent_;
  State state_;
  Budget budget_;
  Stage stage_ = Stage::kNew;
  double seconds_ = 0;
  Analysis analysis_;
};

}  // namespace stonezero
