#include "agent/arena/rating.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stonezero {
namespace {

// Wilson's interval, which stays inside [0, 1].
Rating wilson(double score, double size) {
  constexpr double kZ = 1.96;
  const double coin = score * (1 - score);
  const double pull = kZ * kZ / size;
  const double centre = (score + (pull / 2)) / (1 + pull);
  const double radius = std::sqrt((pull * coin) + (pull * pull / 4)) / (1 + pull);
  return {score, score > 0 ? std::max(0.0, centre - radius) : 0,
          score < 1 ? std::min(1.0, centre + radius) : 1, size};
}

}  // namespace

void PairScores::add(PairScore pair) {
  pairs_ += 1;
  distinct_pairs_ += pair.repeated ? 0 : 1;
  points_ += pair.points;
  games_ += pair.games;
  points_squared_ += pair.points * pair.points;
  points_by_games_ += pair.points * pair.games;
  games_squared_ += pair.games * pair.games;
}

double PairScores::squares_about(double score) const {
  return distinct_share() *
         (points_squared_ - (2 * score * points_by_games_) + (score * score * games_squared_));
}

// Games of one opening are not independent, so the sample size is the one that explains the
// variance seen between pairs.
Rating PairScores::rating() const {
  if (games_ == 0) return {};

  const double score = points_ / games_;
  const double coin = score * (1 - score);
  const double games = games_ * distinct_share();
  // Starts from one pair with a coin's variance, so that a few equal pairs prove little.
  const double size = coin > 0 ? coin * games * games / ((2 * coin) + squares_about(score)) : games;
  return wilson(score, size);
}

// Of two normal laws for a pair's points, each with its own mean and the variance that fits it
// best. Both start from one pair of coin tosses, as above.
double PairScores::log_likelihood_ratio(Sprt test) const {
  const auto misfit = [&](double gap) {
    return 0.5 + squares_about(expected_score(gap - (400 * std::log10(rivals_))));
  };
  return distinct_pairs_ / 2 * std::log(misfit(test.elo0) / misfit(test.elo1));
}

Rating head_to_head(const Rating& share, int seats) {
  if (seats <= 2) return share;
  const auto between_two = [&](double own) {
    return own * (seats - 1) / ((own * (seats - 2)) + 1);
  };
  // The odds are only scaled, so their logarithm is as well known as before.
  const double stretch = (share.score * (seats - 2)) + 1;
  return {between_two(share.score), between_two(share.low), between_two(share.high),
          share.sample_size * stretch * stretch / (seats - 1)};
}

MeanPayoff MeanPayoff::of(std::span<const double> payoffs) {
  const auto count = static_cast<double>(payoffs.size());
  const double mean = std::accumulate(payoffs.begin(), payoffs.end(), 0.0) / std::max(count, 1.0);
  if (count < 2) return {mean, -HUGE_VAL, HUGE_VAL};
  double squares = 0;
  for (const double each : payoffs) squares += (each - mean) * (each - mean);
  const double x = 1 / (count - 1);
  const double t = 1.96 + (x * (2.37 + (x * (2.82 + (x * (2.56 + (x * 3)))))));  // its series
  const double radius = t * std::sqrt(squares * x / count);
  return {mean, mean - radius, mean + radius};
}

double expected_score(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

std::optional<double> elo(double score) {
  if (score <= 0 || score >= 1) return std::nullopt;
  return 400 * std::log10(score / (1 - score));
}

}  // namespace stonezero
