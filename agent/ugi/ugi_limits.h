// What follows `go` in the Universal Game Interface, or in UCI.
#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "env/baseline/budget.h"
#include "env/types.h"

namespace stonezero {

// It views the words, which must outlive it.
class UgiLimits {
 public:
  // Throws an InputError if a limit that it knows lacks a fitting number.
  explicit UgiLimits(std::span<const std::string_view> parts);

  bool infinite() const { return limits_.contains("infinite"); }
  const std::vector<std::string_view>& unknown_words() const { return unknown_; }
  const std::vector<std::string_view>& search_moves() const { return moves_; }

  // Narrows `budget`, which is a level's or has no limit.
  Budget plan(Budget budget, Player mover) const;

 private:
  int64_t limit(std::string_view name, int64_t otherwise = Budget::kUnlimited) const;
  int64_t share_of_clock(Player mover) const;

  std::map<std::string_view, int64_t> limits_;
  std::vector<std::string_view> unknown_;
  std::vector<std::string_view> moves_;
};

}  // namespace stonezero
