#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <limits>
#include <vector>

#include "env/types.h"

namespace stonezero {

// How long to think about one move. The first limit reached ends the search.
struct Budget {
  static constexpr int64_t kUnlimited = std::numeric_limits<int64_t>::max();

  int64_t nodes = kUnlimited;  // simulations for a net, positions for alpha-beta
  int64_t depth = kUnlimited;
  int64_t milliseconds = kUnlimited;
  const std::atomic<bool>* stop = nullptr;  // the caller's; may be raised from any thread
  // Above 0, a model draws its move at random: the higher, the more often one that it likes less.
  float temperature = 0;
  // Above 0, it draws among the moves whose score it finds to be within this much of the best.
  float tolerance = 0;
  // If any, the only actions to choose from, all legal. Values and proofs are then of those alone.
  std::vector<Action> among{};  // NOLINT(readability-redundant-member-init): may be left out
  int lines = 1;                // so many of the best actions are tried, and get their own lines

  bool allows(Action action) const {
    return among.empty() || std::ranges::count(among, action) > 0;
  }

  bool stopped() const { return stop != nullptr && *stop; }
  bool expired(double seconds) const {
    return seconds * 1000 >= static_cast<double>(milliseconds) || stopped();
  }
};

// When a search tells how it stands: after a tenth of a second, then less often, up to twice a
// second.
class ReportSchedule {
 public:
  bool due(double seconds) {
    if (seconds < next_) return false;
    next_ = seconds + std::min(seconds, 0.5);
    return true;
  }

 private:
  double next_ = 0.1;
};

// Limits on what users may ask for.
constexpr int64_t kMaxNodes = 1'000'000'000'000;
constexpr int64_t kMaxMilliseconds = int64_t{7} * 24 * 3600 * 1000;

}  // namespace stonezero
