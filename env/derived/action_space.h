// Numbers every move that a game's code could list: placements, then steps, then named moves.
// Placements run by kind and then square, and steps by kind, offset and square. A kind after the
// first has only the description's steps_with_kinds, if it lists any.
#pragma once

#include <vector>

#include "env/rules/rule_book.h"

namespace stonezero {

class ActionSpace {
 public:
  static constexpr int kMostActions = 65'535;
  static constexpr int kNoAction = -1;

  // The book must outlive it. Throws an InputError if there would be too many.
  explicit ActionSpace(const RuleBook& book);

  int size() const { return static_cast<int>(moves_.size()); }
  int site_kinds() const { return site_kinds_; }
  const std::vector<ActionSite>& sites() const { return sites_; }
  const abi::Move& move(Action action) const { return moves_[action]; }

  // kNoAction for a move that RuleBook::check refuses.
  int number(const abi::Move& move) const {
    if (move.form == abi::kNames) return first_name_ + move.kind;
    if (!board_.contains(from_square(move)) || !board_.contains(to_square(move)) ||
        static_cast<unsigned>(move.kind) >= kinds_) {
      return kNoAction;
    }
    const int to = (move.to_rank * files_) + move.to_file;
    if (move.form == abi::kPlaces) return in_kind(places_[to], move.kind * places_of_a_kind_);
    const int from = (move.from_rank * files_) + move.from_file;
    const size_t step = (from * places_.size()) + to;
    if (move.kind == 0) return steps_[step];
    return in_kind(later_steps_[step], (move.kind - 1) * steps_of_a_kind_);
  }

  // Element a is what action a becomes under the map.
  std::vector<Action> mapped(const BoardMap& map) const;

 private:
  static int in_kind(int first, int offset) { return first == kNoAction ? first : first + offset; }
  void add_kind(const RuleBook& book, int form, int kind, contract::Offset way);

  const contract::Description* game_;
  contract::Squares board_;
  int files_;
  unsigned kinds_;
  std::vector<int> places_;       // by square: the action for kind 0
  std::vector<int> steps_;        // the same, by (from, to)
  std::vector<int> later_steps_;  // the same for kind 1
  int places_of_a_kind_ = 0;
  int steps_of_a_kind_ = 0;  // of each after the first
  int first_name_ = 0;
  int site_kinds_ = 0;
  std::vector<abi::Move> moves_;
  std::vector<ActionSite> sites_;
};

}  // namespace stonezero
