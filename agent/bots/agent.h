#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/error.h"
#include "core/stopwatch.h"
#include "env/baseline/budget.h"
#include "env/types.h"
#include "search/graph/settings.h"

namespace stonezero {

// The result under best play, which the search has seen to the end.
struct Proof {
  Result result;
  int actions;  // in the line, which ends the game; a quicker win may exist
};

struct MoveAnalysis {
  Action action;
  int64_t visits;
  float prior;
  MoverValue value;  // for the player who would make the move
  bool proven;
  std::optional<MoverValue> chances = std::nullopt;  // as in Analysis
  // The same, if the budget asks for its line.
  std::vector<Action> line{};  // NOLINT(readability-redundant-member-init): may be left out
};

// Each kind of agent fills in what it knows.
struct Analysis {
  std::vector<Action> line;           // the action to play, then the expected replies
  std::optional<MoverValue> value;    // what guides the search
  std::optional<MoverValue> chances;  // of the real results; Agent::foretell gives them
  std::vector<double> payoffs;        // that each seat can expect, unless it is a duel
  std::optional<int> heuristic;       // for the mover, at about 100 a stone
  std::optional<Proof> proof;
  std::vector<MoveAnalysis> moves;  // those that were searched: the choice, then the best first
  int64_t nodes = 0;
  int64_t reused = 0;              // further nodes, kept from earlier searches
  std::optional<double> fullness;  // of its memory, from 0 to 1
  int depth = 0;

  Action best() const { return line.front(); }
};

// An outside engine broke the rules or the protocol. In a match it forfeits the game.
class AgentFault : public RunError {
 public:
  using RunError::RunError;
};

// A player of one game. It belongs to one thread at a time.
class Agent {
 public:
  virtual ~Agent() = default;

  static constexpr int64_t kDefaultMegabytes = 512;
  static constexpr int64_t kLeastMegabytes = 8;
  static constexpr int64_t kMostMegabytes = 32'768;

  // Forgets earlier searches.
  virtual void new_game(uint64_t seed) = 0;

  // Bounds what its searches hold. An agent that needs under kLeastMegabytes ignores it.
  virtual void limit_memory(int64_t /*megabytes*/) {}

  // Only a model has these settings, and other agents ignore them.
  virtual void configure(const SearchSettings& /*settings*/) {}

  // Has later searches say how they stand, on their own thread, if this kind of agent can.
  using Report = std::function<void(const Analysis&)>;
  virtual void report_to(const Report& /*report*/) {}

  // The game must be unfinished. Gives a legal action however small the budget is. Where an outcome
  // is due, that is only one that may come.
  virtual Analysis think(const State& state, const Budget& budget) = 0;

  // The two halves of `think`, for a SlicedSearch. Unless it is `afresh`, a search goes on from the
  // last one, which was of this state. `nodes` counts only its own. `decide` then settles the
  // choice, in what `clock` leaves of the budget's time.
  virtual Analysis search(const State& state, const Budget& budget, bool /*afresh*/) {
    return think(state, budget);
  }
  virtual void decide(const State& /*state*/, const Budget& /*budget*/, const Stopwatch& /*clock*/,
                      Analysis& /*analysis*/) {}

  // Adds the chances that it knows to the analysis of its last search. It is a step of its own,
  // since it may take work that a match has no use for.
  virtual void foretell(Analysis& analysis) {
    analysis.chances = analysis.value;
    for (MoveAnalysis& move : analysis.moves) move.chances = move.value;
  }
};

// An agent that has both halves of `think`.
class SearchingAgent : public Agent {
 public:
  Analysis think(const State& state, const Budget& budget) final {
    // A suspension must take none of its time, but a brief search has too little to repay a thread.
    constexpr int64_t kBrief = 50;
    const bool timed = budget.milliseconds != Budget::kUnlimited && budget.milliseconds > kBrief;
    const auto watch = timed ? std::make_unique<SuspensionWatch>() : nullptr;
    const Stopwatch clock;
    Analysis analysis = search(state, budget, /*afresh=*/true);
    decide(state, budget, clock, analysis);
    return analysis;
  }
  Analysis search(const State& state, const Budget& budget, bool afresh) override = 0;
};

// Whether a tree search that has done so many simulations should see if its line is deep enough.
inline bool looks_at_depth(const Budget& budget, int64_t done) {
  constexpr int64_t kPeriod = 256;
  return budget.depth != Budget::kUnlimited && (done + 1) % kPeriod == 0;
}

}  // namespace stonezero
