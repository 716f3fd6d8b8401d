#include "train/rating/calibration.h"

#include <Eigen/Dense>
#include <algorithm>

#include "agent/bots/batch_policy.h"
#include "core/thread_pool.h"
#include "selfplay/episode.h"

namespace stonezero {
namespace {

constexpr int64_t kNodes = 200;
constexpr double kMostGames = 8000;

// Empty if it is stopped.
std::vector<Forecast> play(const Game& game, AgentPool& agents, State state, const Budget& budget) {
  std::vector<std::pair<MoverValue, Player>> said;
  Status status = game.status(state);
  for (size_t length = 0; !status.over(); ++length, status = game.status(state)) {
    const Analysis analysis = agents.think(state, 0, budget);
    if (budget.stopped() || length == game.info().longest_game()) return {};
    if (!analysis.proof && analysis.chances) said.emplace_back(*analysis.chances, status.player);
    state = game.after(state, analysis.best());
  }
  std::vector<Forecast> forecasts;
  forecasts.reserve(said.size());
  for (const auto& [chances, mover] : said) {
    forecasts.push_back({chances, FirstPlayerValue::from(status.result).for_mover(mover)});
  }
  return forecasts;
}

Eigen::Array3d outcomes(MoverValue value) { return {value.win(), value.draw, value.loss()}; }

}  // namespace

std::vector<std::vector<Forecast>> play_for_forecasts(const Model& model,
                                                      const SelfPlayConfig& selfplay, int games,
                                                      uint64_t seed, int threads,
                                                      const std::atomic<bool>& stop) {
  AgentPool agents(net_bot(model.game, model.net, "bot"));
  std::vector<std::vector<Forecast>> played(games);
  ThreadPool(threads).run(games, [&](int number) {
    if (stop) return;
    const State start = Episode(*model.game, selfplay, substream(seed, number)).state;
    played[number] = play(*model.game, agents, start, {.nodes = kNodes, .stop = &stop});
  });
  std::erase_if(played, [](const auto& forecasts) { return forecasts.empty(); });
  return played;
}

int calibration_games(int64_t played, const SelfPlayConfig& selfplay, double share) {
  return static_cast<int>(
      std::min(kMostGames, share * static_cast<double>(played) * selfplay.simulations / kNodes));
}

// Newton's method on the cross-entropy, which is convex, with a normal prior.
Calibration Calibration::fit(std::span<const std::vector<Forecast>> games) {
  constexpr int kSteps = 30;
  constexpr double kLeastChance = 1e-6;
  const Eigen::Vector2d unchanged(1, 0);
  const Eigen::Matrix2d precision = Eigen::Vector2d(1, 1 / (3.0 * 3.0)).asDiagonal();
  size_t positions = 0;
  for (const auto& game : games) positions += game.size();
  // A game's positions share its result, so together they count about once.
  const double weight =
      static_cast<double>(games.size()) / static_cast<double>(std::max<size_t>(positions, 1));

  Eigen::Vector2d point = unchanged;
  for (int step = 0; step < kSteps; ++step) {
    Eigen::Vector2d slope = precision * (point - unchanged);
    Eigen::Matrix2d curvature = precision;
    for (const auto& game : games) {
      for (const Forecast& forecast : game) {
        Eigen::Matrix<double, 3, 2> inputs;
        inputs << outcomes(forecast.said).max(kLeastChance).log().matrix(),
            Eigen::Vector3d::UnitY();
        const Eigen::Vector3d odds = (inputs * point).array().exp();
        const Eigen::Vector3d chances = odds / odds.sum();
        const Eigen::Vector2d mean = inputs.transpose() * chances;
        slope += weight * (mean - inputs.transpose() * outcomes(forecast.result).matrix());
        curvature +=
            weight * (inputs.transpose() * chances.asDiagonal() * inputs - mean * mean.transpose());
      }
    }
    const Eigen::Vector2d change = curvature.inverse() * slope;
    point -= change / std::max(1.0, 2 * change.norm());  // a long step may overshoot
  }
  return {point[0], point[1]};
}

Net Calibration::applied_to(const Net& net) const {
  Net copy = net.with_chances_head();
  for (const char* part : {"weight", "bias"}) {
    for (float& number : copy.tensor(kChancesHead, part)) number *= static_cast<float>(scale);
  }
  copy.tensor(kChancesHead, "bias")[1] += static_cast<float>(draw_bias);
  return copy;
}

}  // namespace stonezero
