#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "env/baseline/budget.h"
#include "env/types.h"

namespace stonezero {

// The alpha-beta search of one game; Game::make_baseline gives one. Not thread-safe.
class Baseline {
 public:
  static constexpr int kMaxPly = 96;
  static constexpr int kWin = 30'000;  // a win in n actions scores kWin - n
  static constexpr int kDecided = kWin - (2 * kMaxPly);

  struct PrincipalVariation {
    std::vector<Action> line;  // the best action, then the expected replies
    int score = 0;             // for the mover; from kDecided on, either way, it is proven
    int depth = 0;
    int64_t nodes = 0;
  };

  virtual ~Baseline() = default;

  // Forgets earlier searches. The seed breaks ties between equal moves.
  virtual void reset(uint64_t seed) = 0;

  // The game must be unfinished.
  virtual PrincipalVariation search(const State& state, const Budget& budget) = 0;

  std::function<void(const PrincipalVariation&)>
      on_progress;  // called during a long search, if set
};

}  // namespace stonezero
