// Exact results of small games and positions, by alpha-beta to the end of the game. It uses the
// rules alone: no net, no heuristic, and no symmetry, which random games could have guessed
// wrongly.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "core/stopwatch.h"
#include "env/baseline/budget.h"
#include "env/game_rules.h"
#include "search/solver/bounds_table.h"

namespace stonezero {

struct Solution {
  Result result = Result::kNone;  // if it gave up
  std::vector<Action> best;       // those that are proven to keep the result
  std::vector<Action> unproven;   // those that may keep it too
};

// What it has proven lasts from call to call. It belongs to one thread at a time.
class Solver {
 public:
  static constexpr int64_t kDefaultMegabytes = 1024;
  static constexpr int kLongestLine = 1000;  // actions; this also ends a game that goes in circles

  enum class Limit : uint8_t { kNone, kBudget, kMemory, kLength };

  // `game` must outlive this.
  explicit Solver(const GameRules& game, int64_t megabytes = kDefaultMegabytes);

  // For all later calls together. Its nodes are positions.
  void allow(const Budget& budget);

  Result solve(StateRef state);  // Result::kNone if it gave up
  Solution solve_each_action(StateRef state);

  // These two take a state that is solved, or that their own actions lead to from one.
  // Perfect play to the end of the game: the quickest win that was found, and the longest defence.
  std::vector<Action> line(State state, Result result);
  // A random one of the actions that keep the result, or of those that the budget can show to.
  Action keeping_action(StateRef state, Result result, Random& random);

  int64_t positions() const { return positions_; }
  Limit limit_met() const { return limit_; }  // why it last gave up

 private:
  // Whether the first player's reward is at least `threshold`.
  struct Question {
    int threshold;
    // A search for this player's quick win gives up on a line that is longer than its depth.
    std::optional<Player> hunter = std::nullopt;

    bool answered_by(Bounds bounds) const {
      return bounds.low >= threshold || bounds.high < threshold;
    }
  };
  // One ply's children, kept off the stack.
  struct Ply {
    std::vector<Action> actions;
    States states;
    std::vector<Status> statuses;
    std::vector<size_t> open;  // those that need a search
    size_t widest = 0;
  };

  Bounds known(StateRef state, Status status) const;
  Bounds known(StateRef state) const { return known(state, game_->status(state)); }
  Bounds settle(StateRef state, int threshold);
  Bounds attempt(StateRef state, int threshold, int64_t positions);
  Bounds search(StateRef state, Player mover, const Question& question, int depth, size_t ply);
  Ply& expand(StateRef state, Player mover, size_t ply);
  bool paused();

  const GameRules* game_;
  BoundsTable table_;
  int64_t most_line_bytes_;  // for the plies
  int64_t line_bytes_ = 0;
  std::array<std::vector<int64_t>, 2> history_;  // (player, action): the work that it has refuted
  std::deque<Ply> plies_;
  Budget budget_;
  Stopwatch clock_;
  int64_t positions_ = 0;
  int64_t last_position_ = Budget::kUnlimited;  // that the budget allows
  int64_t pause_at_ = 0;                        // the end of this attempt
  int64_t next_look_ = 0;                       // at the clock
  Limit limit_ = Limit::kNone;
};

}  // namespace stonezero
