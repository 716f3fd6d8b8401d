#pragma once

#include <algorithm>
#include <optional>
#include <span>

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
  // Among more than two seats, a pair is as many games, in which one bot faces copies of another.
  explicit PairScores(int seats = 2) : rivals_(std::max(seats - 1, 1)) {}

  void add(PairScore pair);

  Rating rating() const;
  double log_likelihood_ratio(Sprt test) const;

 private:
  // Every sum counts at this share, as if only the distinct pairs had been played.
  double distinct_share() const { return pairs_ > 0 ? distinct_pairs_ / pairs_ : 0; }
  double squares_about(double score) const;

  int rivals_;
  double pairs_ = 0;
  double distinct_pairs_ = 0;
  double points_ = 0;
  double games_ = 0;
  double points_squared_ = 0;
  double points_by_games_ = 0;
  double games_squared_ = 0;
};

// What a share of the wins among so many seats comes to between two, where each player's chance is
// in proportion to their strength. Elo is reckoned from this.
Rating head_to_head(const Rating& share, int seats);

// The mean of some payoffs, with its 95% interval by Student's t. One alone leaves that infinite.
struct MeanPayoff {
  static MeanPayoff of(std::span<const double> payoffs);

  double mean = 0;
  double low = 0;
  double high = 0;
};

double expected_score(double elo);

// The Elo difference that gives this score. Empty at 0 and 1, where there is none.
std::optional<double> elo(double score);

}  // namespace stonezero
