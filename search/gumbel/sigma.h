// Gumbel AlphaZero's transform of values into logits, for one node or, in lanes, for four.
#pragma once

#include "core/lanes.h"

namespace stonezero {

// Two departures from the paper, for games where many actions are about equal. There, its rescaling
// turns noise into a sharp policy, which then never looks at the rest. The defaults are mctx's.
struct LogitScaling {
  float prior_temperature = 1;  // above 1, a preference fades unless searches keep confirming it
  float value_range = 1e-8F;    // a narrower spread of values is not stretched any further
};

// The paper's sigma of completed values, less a constant that makes its largest value 0.
class Sigma {
 public:
  // Takes in a tried edge, with its child's score for the mover. A lane that has run out of edges
  // gives one of them again, with a prior of 0.
  void add(Floats prior, Floats score, Floats visits) {
    tried_prior_ += prior;
    weighted_ += prior * score;
    low_ = smaller(low_, score);
    high_ = larger(high_, score);
    most_visits_ = larger(most_visits_, visits);
  }

  // Call once, after the edges. `visits` counts the node's own evaluation.
  void finish(Floats net_score, Floats visits, float least_range) {
    constexpr float kValueScale = 0.1F;
    constexpr float kVisitOffset = 50;
    const Floats tried_score = weighted_ / larger(tried_prior_, all(1e-30F));
    mixed_ = (net_score + ((visits - 1) * tried_score)) / visits;
    // As in mctx, whose illegal actions carry it, the mixed value always counts toward the range.
    high_ = larger(high_, mixed_);
    const Floats range = larger(high_ - smaller(low_, mixed_), all(least_range));
    scale_ = kValueScale * (kVisitOffset + most_visits_) / range;
  }

  Floats of(Floats score) const { return scale_ * (score - high_); }
  Floats of_untried() const { return of(mixed_); }
  Floats untried_prior() const { return 1 - tried_prior_; }

 private:
  Floats tried_prior_{};
  Floats weighted_{};
  Floats low_ = all(1.0F);
  Floats high_ = all(-1.0F);
  Floats most_visits_{};
  Floats mixed_{};
  Floats scale_{};
};

}  // namespace stonezero
