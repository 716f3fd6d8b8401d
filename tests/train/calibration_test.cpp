#include "train/rating/calibration.h"

#include <cmath>

#include "nn/cpu/cpu_evaluator.h"
#include "tests/nn/made_up_game.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

MoverValue scaled(MoverValue said, Calibration by) {
  const auto odds = [&](float chance) { return std::pow(chance, by.scale); };
  const double draw = odds(said.draw) * std::exp(by.draw_bias);
  const double total = odds(said.win()) + draw + odds(said.loss());
  return {static_cast<float>((odds(said.win()) - odds(said.loss())) / total),
          static_cast<float>(draw / total)};
}

TEST(Calibration, FindsTheScalingThatMadeTheResults) {
  const Calibration truth = {.scale = 1.5, .draw_bias = 2};
  Random random(1);
  std::vector<std::vector<Forecast>> games;
  for (int game = 0; game < 5000; ++game) {
    const float draw = 0.01F + (0.9F * random.uniform());
    const MoverValue said = {0.98F * (1 - draw) * ((2 * random.uniform()) - 1), draw};
    const MoverValue real = scaled(said, truth);
    const float roll = random.uniform();
    const MoverValue decisive = {roll < real.draw + real.win() ? 1.0F : -1.0F, 0};
    games.push_back({{said, roll < real.draw ? MoverValue{0, 1} : decisive}});
  }
  const Calibration found = Calibration::fit(games);
  EXPECT_NEAR(found.scale, truth.scale, 0.1);
  EXPECT_NEAR(found.draw_bias, truth.draw_bias, 0.15);
}

TEST(Calibration, OneLongGameIsLittleEvidenceAndNoneChangesNothing) {
  const std::vector<std::vector<Forecast>> one = {std::vector<Forecast>(500, {{0, 0.9F}, {0, 1}})};
  EXPECT_LT(scaled({0, 0.9F}, Calibration::fit(one)).draw, 0.99);
  EXPECT_EQ(Calibration::fit({}).scale, 1);
  EXPECT_EQ(Calibration::fit({}).draw_bias, 0);
}

TEST(Calibration, ChangesANetsChancesAndNotItsValue) {
  const auto game = make_game("fal-dachai");
  const Net net = net_with_large_heads(game->info(), "mlp:16");
  const PositionBatch batch = described(*game, random_states(*game, 1));
  const auto answers = [&](const Net& each) {
    Evaluations out(batch);
    out.chances.resize(1);
    make_cpu_evaluator(each, Precision::kFloat)->evaluate(batch, batch.all_rows(), out);
    return out;
  };
  const Calibration calibration = {.scale = 0.5, .draw_bias = 1};
  const Evaluations before = answers(net);
  const Evaluations after = answers(calibration.applied_to(net));
  EXPECT_EQ(after.values[0].draw, before.values[0].draw);
  EXPECT_NEAR(after.chances[0].draw, scaled(before.chances[0], calibration).draw, 1e-3);
  EXPECT_NEAR(after.chances[0].score, scaled(before.chances[0], calibration).score, 1e-3);
}

}  // namespace
}  // namespace stonezero
