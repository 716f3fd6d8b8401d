#pragma once

#include <optional>

namespace stonezero {

// The games of one opening.
struct PairScore {
  double points = 0;
  int games = 0;
  bool repeated = false;  // they went just as an earlier pair's did, so they are no new evidence
};

// A share of the points, with its 95% interval.
struct Rating {
  double score = 0.5;
  double low = 0;
  double high = 1;
  double sample_size = 0;  // so many tosses of a coin would tell as much
};

// A sequential test of "the first bot is elo1 stronger" against "only elo0".
struct Sprt {
  static constexpr double kBound = 2.9444;  // ln 19: either error has a chance of 5%

  double elo0;
  double elo1;
};

// The running sums of a match.
class PairScores {
 public:
  void add(PairScore pair);

  Rating rating() const;
  double log_likelihood_ratio(Sprt test) const;

 private:
  // Every sum counts at this share, as if only the distinct pairs had been played.
  double distinct_share() const { return pairs_ > 0 ? distinct_pairs_ / pairs_ : 0; }
  double squares_about(double score) const;

  double pairs_ = 0;
  double distinct_pairs_ = 0;
  double points_ = 0;
  double games_ = 0;
  double points_squared_ = 0;
  double points_by_games_ = 0;
  double games_squared_ = 0;
};

double expected_score(double elo);

// The Elo difference that gives this score. Empty at 0 and 1, where there is none.
std::optional<double> elo(double score);

}  // namespace stonezero
