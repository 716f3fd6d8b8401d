#include "agent/rating.h"

#include <algorithm>
#include <cmath>

namespace stonezero {

// Wilson's interval, which stays inside [0, 1]. Games of one opening are not independent, so the
// sample size is the one that explains the variance seen between pairs.
Rating rate(std::span<const PairScore> pairs) {
  constexpr double kZ = 1.96;
  double points = 0;
  double games = 0;
  for (const PairScore& pair : pairs) {
    points += pair.points;
    games += pair.games;
  }
  if (games == 0) return {};

  const double score = points / games;
  // Starts from one pair with a coin's variance, so that a few equal pairs prove little.
  double squares = 2 * score * (1 - score);
  for (const PairScore& pair : pairs) squares += std::pow(pair.points - (score * pair.games), 2);
  const double size = squares > 0 ? score * (1 - score) * games * games / squares : games;

  const double pull = kZ * kZ / size;
  const double centre = (score + (pull / 2)) / (1 + pull);
  const double radius = std::sqrt((pull * score * (1 - score)) + (pull * pull / 4)) / (1 + pull);
  return {score, score > 0 ? std::max(0.0, centre - radius) : 0,
          score < 1 ? std::min(1.0, centre + radius) : 1};
}

std::optional<double> elo(double score) {
  if (score <= 0 || score >= 1) return std::nullopt;
  return 400 * std::log10(score / (1 - score));
}

}  // namespace stonezero
