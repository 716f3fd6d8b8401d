#pragma once

#include <optional>
#include <span>

namespace stonezero {

// The games of one opening.
struct PairScore {
  double points = 0;
  int games = 0;
};

// A share of the points, with its 95% interval.
struct Rating {
  double score = 0.5;
  double low = 0;
  double high = 1;
};

Rating rate(std::span<const PairScore> pairs);

// The Elo difference that gives this score. Empty at 0 and 1, where there is none.
std::optional<double> elo(double score);

}  // namespace stonezero
