#include "nn/mlp/patterns.h"

#include "nn/board_inputs.h"
#include "nn/cpu/cpu_evaluator.h"
#include "tests/nn/reference_net.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

Net lively(const GameInfo& info, const std::string& shape) {
  Net net(NetShape::parse(shape, info));
  Random random(1);
  for (Buffer<float>& tensor : net.tensors) {
    for (float& weight : tensor) weight = 0.3F * (random.uniform() - 0.5F);
  }
  return net;
}

TEST_P(AnyGame, PatternsAddTheRowsThatTheFormatDefines) {
  const PositionBatch batch = described(*game, random_states(*game, 12));
  for (const char* shape : {"mlp:8+pairs", "mlp:200-16+pairs+lines24", "mlp:136-32+lines72"}) {
    expect_as_defined(lively(info, shape), batch, 0.06F);
  }
}

TEST(Patterns, TheLargestBoardHasShorterLines) {
  const auto game = example_game("hex", {{"size", "19"}});
  EXPECT_EQ(Patterns(PatternKind::kLines, game->info()).sites()[0].size(), 3U);
  expect_as_defined(lively(game->info(), "mlp:16-8+pairs+lines8"),
                    described(*game, late_positions(*game, 1)), 0.06F);
}

TEST(Patterns, TheirLargestSumFitsItsIntegers) {
  const auto game = make_game("connect-four");
  Net net(NetShape::parse("mlp:8-8+pairs+lines", game->info()));
  for (Buffer<float>& tensor : net.tensors) std::ranges::fill(tensor, 0.02F);
  std::ranges::fill(net.tensor("hidden.0", "weight"), 1e-4F);
  const State full = game->parse("XXOOXX1/OOXXOOX/XXOOXXO/OOXXOOX/XXOOXXO/OOXXOOX o");
  expect_as_defined(net, described(*game, only(full)), 0.01F);
}

TEST(Patterns, ANetsTextNamesThemInOneWay) {
  const GameInfo info = make_game("stones")->info();
  const auto text = [&](const std::string& shape) { return NetShape::parse(shape, info).text(); };
  EXPECT_EQ(text("MLP:64x2+lines8+Pairs64"), "mlp:64-64+pairs+lines8");
  EXPECT_TRUE(refuses([&] { text("mlp:64+pairs72"); }, "up to the first layer's"));
  EXPECT_TRUE(refuses([&] { text("mlp:64+pairs4"); }, "multiple of 8"));
  EXPECT_TRUE(refuses([&] { text("mlp:64+pairs+pairs8"); }, "pairs twice"));
  EXPECT_TRUE(refuses([&] { text("mlp:64+"); }, "pairs or lines"));
}

TEST(Patterns, ABoardWithNoneOrTooManyIsRefused) {
  GameInfo info = {.name = "dot", .ranks = 1, .files = 1, .features = 2, .stone_planes = 2};
  EXPECT_TRUE(refuses([&] { Patterns(PatternKind::kLines, info); }, "too small for lines"));
  info = {.name = "vast", .ranks = 19, .files = 19, .features = 4 * 361, .stone_planes = 4};
  EXPECT_TRUE(refuses([&] { Patterns(PatternKind::kPairs, info); }, "65535 is the most"));
}

TEST_P(AnyGame, ANetOnTheBoardAloneSeesTheStonesAndNothingElse) {
  const Net small = lively(with_board_inputs(info), "mlp:16-8");
  Net whole(NetShape::parse("mlp:16-8", info));  // the other features' rows stay zero
  for (size_t i = 0; i < small.tensors.size(); ++i) {
    std::ranges::copy(small.tensors[i], whole.tensors[i].begin());
  }
  const PositionBatch batch = described(*game, random_states(*game, 40));
  const auto evaluator = given_board_inputs(cpu_evaluators_of(small, Precision::kFloat), info)();
  expect_close(batch, evaluator->evaluate_all(batch), by_definition(whole, batch), 1e-4F);
}

}  // namespace
}  // namespace stonezero
