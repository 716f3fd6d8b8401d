#include "agent/ugi/ugi_limits.h"

#include <algorithm>
#include <array>

#include "core/error.h"

namespace stonezero {
namespace {

constexpr int64_t kDefaultMilliseconds = 1000;
constexpr int64_t kMovesToPlanFor = 25;
constexpr int64_t kLatencyMilliseconds = 10;
constexpr std::array<std::string_view, 16> kNumbered = {
    "movetime", "nodes",  "depth", "movestogo", "p1time", "p2time", "p3time", "p4time",
    "p5time",   "p6time", "p1inc", "p2inc",     "p3inc",  "p4inc",  "p5inc",  "p6inc"};

// UCI's names for the clocks. White is its first player.
std::string_view ugi_word(std::string_view word) {
  if (word == "wtime") return "p1time";
  if (word == "btime") return "p2time";
  if (word == "winc") return "p1inc";
  return word == "binc" ? "p2inc" : word;
}

}  // namespace

UgiLimits::UgiLimits(std::span<const std::string_view> parts) {
  bool lists_moves = false;  // until the next limit
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::string_view name = ugi_word(parts[i]);
    if (name == "infinite" || name == "searchmoves") {
      limits_[name] = 0;
      lists_moves = name == "searchmoves";
    } else if (std::ranges::find(kNumbered, name) == kNumbered.end()) {
      (lists_moves ? moves_ : unknown_).push_back(name);
    } else {
      lists_moves = false;
      const auto number = ++i < parts.size() ? parse_real(parts[i]) : std::nullopt;
      // A runner's clock may have run below zero, or stand at the largest number it has.
      const bool of_clock = name.starts_with('p') || name == "movestogo";
      if (!number || (*number < 0 && !of_clock))
        throw InputError("{} needs a number from 0 up", parts[i - 1]);
      limits_[name] = static_cast<int64_t>(std::clamp<double>(*number, 0, kMaxNodes));
    }
  }
}

Budget UgiLimits::plan(Budget budget, Player mover) const {
  if (infinite()) return budget;
  budget.nodes = std::min(budget.nodes, limit("nodes"));
  budget.depth = limit("depth");
  budget.milliseconds = std::min(limit("movetime"), share_of_clock(mover));
  if (std::min({budget.nodes, budget.depth, budget.milliseconds}) == Budget::kUnlimited) {
    budget.milliseconds = kDefaultMilliseconds;
  }
  return budget;
}

int64_t UgiLimits::limit(std::string_view name, int64_t otherwise) const {
  const auto found = limits_.find(name);
  return found == limits_.end() ? otherwise : found->second;
}

int64_t UgiLimits::share_of_clock(Player mover) const {
  const int64_t clock = limit(formatted("p{}time", index(mover) + 1));
  if (clock == Budget::kUnlimited) return clock;
  const int64_t left = std::max<int64_t>(clock - kLatencyMilliseconds, 0);
  const int64_t moves = limit("movestogo", 0) > 0 ? limit("movestogo") : kMovesToPlanFor;
  const int64_t share = (left / moves) + (limit(formatted("p{}inc", index(mover) + 1), 0) * 3 / 4);
  return std::min(share, moves == 1 ? left * 3 / 4 : left / 2);
}

}  // namespace stonezero
