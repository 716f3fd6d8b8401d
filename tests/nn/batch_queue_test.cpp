#include "nn/batch_queue.h"

#include <atomic>

#include "core/thread_pool.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

class Queueing : public testing::Test {
 protected:
  static void answer(std::span<const BatchRequest> requests) {
    for (const BatchRequest& request : requests) {
      HashEvaluator().evaluate(*request.batch, request.rows, *request.out);
    }
  }

  std::shared_ptr<const Game> game = make_game("stones");
  PositionBatch batch = described(*game, random_states(*game, 40));
  ThreadPool pool{8};
};

TEST_F(Queueing, EachCallerGetsItsOwnRowsAndTheirFeatures) {
  std::atomic<int> wrong_features = 0;
  const auto runner = [&](std::span<const BatchRequest> requests) {
    for (const BatchRequest& request : requests) {
      const auto last = (*request.features)[request.rows.size() - 1];
      if (!std::ranges::is_permutation(last, features_of(batch, request.rows.back()))) {
        ++wrong_features;
      }
    }
    answer(requests);
  };
  BatchQueue queue(game->info(), {runner, runner});
  pool.run(200, [&](int task) {
    const std::vector<uint32_t> all = batch.all_rows();
    const auto rows = std::span(all).subspan(task % 41);  // sometimes none
    Evaluations out(batch);
    Evaluations expected(batch);
    queue.evaluators()()->evaluate(batch, rows, out);
    HashEvaluator().evaluate(batch, rows, expected);
    expect_close(batch, out, expected, 0);
  });
  EXPECT_EQ(wrong_features, 0);
}

TEST_F(Queueing, CallsThatComeWhileTheRunnerIsBusyShareABatch) {
  BatchQueue queue(game->info(), {[](std::span<const BatchRequest> requests) {
                     std::this_thread::sleep_for(std::chrono::milliseconds(5));
                     answer(requests);
                   }});
  pool.run(80, [&](int /*task*/) { queue.evaluators()()->evaluate_all(batch); });
  EXPECT_EQ(queue.totals().rows, 80 * 40);
  EXPECT_LT(queue.totals().batches, 60);
}

TEST_F(Queueing, ARunnersFailureReachesItsCallersAndLeavesTheQueueUsable) {
  std::atomic<bool> failing = true;
  BatchQueue queue(game->info(), {[&](std::span<const BatchRequest> requests) {
                     if (failing) throw RunError("broken");
                     answer(requests);
                   }});
  for (int round = 0; round < 100; ++round) {
    EXPECT_THROW(pool.run(8, [&](int /*task*/) { queue.evaluators()()->evaluate_all(batch); }),
                 RunError);
  }
  failing = false;
  expect_close(batch, queue.evaluators()()->evaluate_all(batch),
               HashEvaluator().evaluate_all(batch), 0);
}

}  // namespace
}  // namespace stonezero
