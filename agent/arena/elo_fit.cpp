#include "agent/arena/elo_fit.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace stonezero {
namespace {

constexpr double kPriorElo = 2000;  // a standard deviation
constexpr double kLogitsPerElo = std::numbers::ln10 / 400;
constexpr double kLongestStep = 100;
constexpr int kMaxSteps = 500;

}  // namespace

// Newton's method on the Bradley-Terry likelihood, whose curvature then gives the margins.
std::vector<EloEstimate> fit_elo(int players, std::span<const Pairing> pairings, EloZero zero) {
  const int free = players - 1;
  Eigen::VectorXd elos = Eigen::VectorXd::Zero(players);
  Eigen::LLT<Eigen::MatrixXd> factors;
  double change = 1;
  for (int step = 0; step < kMaxSteps && change > 0.001; ++step) {
    Eigen::VectorXd slope = elos / -(kPriorElo * kPriorElo);
    Eigen::MatrixXd curvature =
        Eigen::MatrixXd::Identity(players, players) / (kPriorElo * kPriorElo);
    for (const auto& [first, second, rating] : pairings) {
      const double expected = expected_score(elos[first] - elos[second]);
      const double pull = kLogitsPerElo * rating.sample_size * (rating.score - expected);
      const double weight =
          kLogitsPerElo * kLogitsPerElo * rating.sample_size * expected * (1 - expected);
      slope[first] += pull;
      slope[second] -= pull;
      curvature(first, first) += weight;
      curvature(second, second) += weight;
      curvature(first, second) -= weight;
      curvature(second, first) -= weight;
    }
    factors.compute(curvature.bottomRightCorner(free, free));
    const Eigen::VectorXd move = factors.solve(slope.tail(free));
    change = move.cwiseAbs().maxCoeff();
    elos.tail(free) += move * (kLongestStep / std::max(change, kLongestStep));
  }

  std::vector<EloEstimate> estimates(players);
  for (int i = 0; i < players; ++i) {
    Eigen::VectorXd contrast = Eigen::VectorXd::Unit(players, i);
    if (zero == EloZero::kMean) contrast.array() -= 1.0 / players;
    const Eigen::VectorXd part = contrast.tail(free);  // player 0 is fixed at zero
    estimates[i] = {contrast.dot(elos), 1.96 * std::sqrt(part.dot(factors.solve(part)))};
  }
  return estimates;
}

std::vector<Standing> standings_of(int players, std::span<const Meeting> meetings) {
  std::vector<Pairing> pairings(meetings.size());
  std::ranges::transform(meetings, pairings.begin(), &Meeting::pairing);
  std::vector<Standing> standings;
  for (const EloEstimate& rating : fit_elo(players, pairings)) standings.push_back({rating});
  const auto add = [](Standing& standing, int won, int drawn, int lost, double score) {
    standing.points += score * (won + drawn + lost);
    standing.wins += won;
    standing.draws += drawn;
    standing.losses += lost;
  };
  for (const auto& [pairing, wins, draws, losses] : meetings) {
    add(standings[pairing.first], wins, draws, losses, pairing.rating.score);
    add(standings[pairing.second], losses, draws, wins, 1 - pairing.rating.score);
  }
  return standings;
}

}  // namespace stonezero
