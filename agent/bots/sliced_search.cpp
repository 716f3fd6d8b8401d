#include "agent/bots/sliced_search.h"

#include <algorithm>

namespace stonezero {

bool SlicedSearch::advance(int64_t milliseconds) {
  if (decided()) return false;
  const Stopwatch clock;
  Budget slice = budget_;
  const int64_t left = budget_.milliseconds - static_cast<int64_t>(1000 * seconds_);
  slice.milliseconds = std::clamp<int64_t>(left, 0, milliseconds);

  // It may take time, and so has a slice of its own.
  if (stage_ == Stage::kSearched) {
    agent_->decide(state_, slice, clock, analysis_);
    stage_ = Stage::kDecided;
    return false;
  }
  const int64_t nodes_before = analysis_.nodes;
  slice.nodes -= nodes_before;
  analysis_ = agent_->search(state_, slice, stage_ == Stage::kNew);
  analysis_.nodes += nodes_before;
  const double seconds = clock.seconds();
  seconds_ += seconds;
  // A search that leaves time over has found a proof, filled its memory, or had nothing to do.
  const bool ended =
      !slice.expired(seconds) || budget_.expired(seconds_) || analysis_.nodes >= budget_.nodes;
  stage_ = ended ? Stage::kSearched : Stage::kSearching;
  return true;
}

Analysis SlicedSearch::analysis() const {
  Analysis found = analysis_;
  agent_->foretell(found);
  return found;
}

}  // namespace stonezero
