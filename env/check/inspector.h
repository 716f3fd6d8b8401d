// Plays one random game at a time, and holds each of the game's functions to the contract.
#pragma once

#include <vector>

#include "env/derived/survey.h"

namespace stonezero {

struct InspectedGame {
  std::vector<Step> steps;
  Result result = Result::kNone;
};

// Each function throws a GameMistake at the first fault.
class Inspector {
 public:
  // The book must write to the trace, and both must outlive this.
  Inspector(const RuleBook& book, CallTrace& trace) : book_(&book), trace_(&trace) {}

  // Players who prolong a game reach positions that random ones end it before.
  InspectedGame play(Random& random, bool from_random_setup, bool prolonged);

 private:
  template <class Call>
  auto steady(std::string_view function, StateRef at, const Call& call);
  Status inspect_position(StateRef state);
  void inspect_text(StateRef state) const;
  void inspect_moves(StateRef state, const std::vector<abi::Move>& moves) const;
  void inspect_hint(StateRef state, const std::vector<abi::Move>& moves) const;
  void look_for_a_loop(std::span<const Step> steps, StateRef now) const;
  void replay(const std::vector<Step>& steps, StateRef end) const;

  const RuleBook* book_;
  CallTrace* trace_;
};

}  // namespace stonezero
