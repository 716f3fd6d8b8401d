// The CPU's evaluators and the cache, out to the limits of a game file.
#include <algorithm>

#include "core/thread_pool.h"
#include "nn/cache.h"
#include "tests/nn/made_up_game.h"
#include "tests/nn/reference_net.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

constexpr MadeUpSizes kLargest = {19, 19, 3000, 65'535, 32'767, 3000, 1100};

TEST(LargeGame, EachFamilyComputesAsDefinedAtEveryLimit) {
  const MadeUpGame game(kLargest);
  for (const char* shape : {"mlp:16", "mlp:72-16", "resnet:1x16"}) {
    expect_as_defined(net_with_large_heads(game.info(), shape), game.positions(4), 0.06F);
  }
}

// The kernels take squares in tiles of 2x2 and in runs of up to eight, so every length matters.
TEST(LargeGame, TheResidualNetComputesAsDefinedOnBoardsOfEveryLength) {
  for (int length = 1; length <= 19; ++length) {
    for (const auto& [files, ranks] : {std::pair(length, 1), {1, length}, {length, 20 - length}}) {
      SCOPED_TRACE(formatted("{} files, {} ranks", files, ranks));
      const int squares = files * ranks;
      const MadeUpGame game(
          {files, ranks, 3, 3 * squares, (4 * squares) + 2, squares, 2 * squares});
      const char* shape = length % 3 == 0 ? "resnet:1x48" : "resnet:1x32";
      expect_as_defined(net_with_large_heads(game.info(), shape), game.positions(1), 0.08F);
    }
  }
}

TEST(LargeGame, TheLargestFirstLayerSumFitsItsIntegers) {
  for (const int on : {320, 321, 640, 1100, 32'767}) {
    SCOPED_TRACE(on);
    const MadeUpGame game({19, 19, 1, 361, 32'767, 10, on});
    Net net = net_with_large_heads(game.info(), "mlp:8-8");
    std::ranges::fill(net.tensor("hidden.0", "weight"), 1 / static_cast<float>(on));
    std::ranges::fill(net.tensor("hidden.0", "bias"), 0.0F);
    expect_as_defined(net, game.positions(1), 0.02F);
  }
}

TEST(LargeGame, TheCacheKeepsAnswersOfAnyLength) {
  const MadeUpGame game(kLargest);
  const PositionBatch batch = game.positions(10);
  HashEvaluator plain;
  EvaluationCache cache(game.info(), 16);
  CachedEvaluator cached(plain, cache);
  cached.evaluate_all(batch);
  expect_close(batch, cached.evaluate_all(batch), plain.evaluate_all(batch), 0);
  EXPECT_EQ(cached.hits(), 10);
}

// Long answers overwrite parts of each other, and wrap around the table's end.
TEST(LargeGame, ACrowdedCacheSharedByThreadsChangesNoAnswer) {
  const MadeUpGame game(kLargest);
  const PositionBatch batch = game.positions(200);
  HashEvaluator plain;
  const Evaluations expected = plain.evaluate_all(batch);
  EvaluationCache cache(game.info(), 1);
  ThreadPool(2).run(2, [&](int /*thread*/) {
    CachedEvaluator cached(plain, cache);
    for (int round = 0; round < 3; ++round) {
      expect_close(batch, cached.evaluate_all(batch), expected, 0);
    }
    EXPECT_GT(cached.hits(), 20);
  });
}

TEST(LargeGame, ANetThatNoModelFileCouldHoldIsRefusedWithItsSize) {
  const MadeUpGame game(kLargest);
  EXPECT_EQ(NetShape::parse("mlp:2048", game.info()).parameters(), 201'396'226);
  EXPECT_TRUE(refuses([&] { NetShape::parse("mlp:4096", game.info()); },
                      "402726914 parameters, which take 1537 MB"));
}

}  // namespace
}  // namespace stonezero
