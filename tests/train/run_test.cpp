#include "train/loop/run.h"

#include <thread>

#include "core/os/files.h"
#include "tests/support/support.h"
#include "train/store/checkpoint_store.h"

namespace stonezero {
namespace {

TrainConfig tiny_run(int iterations) {
  TrainConfig config;
  config.game = "connect-four";
  config.net = "mlp:16";
  config.iterations = iterations;
  config.threads = 4;
  config.selfplay = {.games = 16, .simulations = 4, .cache_mb = 1};
  config.batch_size = 256;  // in two parts
  config.window = 600;
  config.rating_games = config.baseline_games = 0;
  return config;
}

RunListener quiet() {
  return {[](const RunState&) {}, [](const RunProgress&) {}, nullptr};
}

// The weights, the optimizer, the counts that seed each stream, and the replay window.
std::string whole_state(const std::filesystem::path& run) {
  auto restored = CheckpointStore(run).restore(false);
  if (!restored) return "";
  restored->checkpoint.seconds = 0;
  restored->checkpoint.metrics = restored->checkpoint.earlier_metrics = "";
  std::string bytes = encode_checkpoint(restored->checkpoint);
  for (int64_t i = restored->checkpoint.first_shard; i < restored->checkpoint.end_shard; ++i) {
    bytes += read_file(NumberedFiles(run / "shards").path(i), 1 << 20);
  }
  return bytes;
}

TEST(Run, AHundredInterruptsEachReturnAndChangeNothing) {
  const TemporaryFolder folder;
  const TrainConfig config = tiny_run(60);
  run_training({config, folder / "whole"}, quiet(), false);

  const Warnings warnings;
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    std::atomic<bool> interrupt = false;
    const std::chrono::microseconds delay(random.below(15'000));
    std::thread user([&] {
      std::this_thread::sleep_for(delay);
      interrupt = true;
    });
    run_training({config, folder / "broken", true}, quiet(), interrupt);
    user.join();
  }
  EXPECT_EQ(run_training({config, folder / "broken", true}, quiet(), false).state.iterations, 60);
  EXPECT_GT(whole_state(folder / "whole").size(), 10'000U);
  EXPECT_TRUE(whole_state(folder / "broken") == whole_state(folder / "whole"));
  EXPECT_EQ(std::ranges::count(read_file(folder / "broken/metrics.jsonl", 1 << 20), '\n'), 60);
  EXPECT_EQ(warnings.text(), "");
}

void expect_exact_resume(const char* net) {
  const TemporaryFolder folder;
  TrainConfig config = tiny_run(4);
  config.net = net;
  run_training({config, folder / "whole"}, quiet(), false);

  // A run that has lost its newest checkpoint goes back to the one before.
  std::filesystem::copy(folder / "whole", folder / "broken",
                        std::filesystem::copy_options::recursive);
  std::filesystem::remove(NumberedFiles(folder / "broken/checkpoints").path(4));
  ASSERT_FALSE(whole_state(folder / "broken") == whole_state(folder / "whole"));
  run_training({config, folder / "broken", true}, quiet(), false);
  EXPECT_TRUE(whole_state(folder / "broken") == whole_state(folder / "whole"));
}

TEST(Run, AResidualNetResumesExactly) { expect_exact_resume("resnet:1x16"); }
TEST(Run, ACellNetResumesExactly) { expect_exact_resume("cell:1x32"); }

TEST(Run, PatternsAndAGrowingWindowResumeExactly) {
  const TemporaryFolder folder;
  TrainConfig config = tiny_run(30);
  config.net = "mlp:16-8+pairs+lines8";
  config.window = 0;
  run_training({config, folder / "whole"}, quiet(), false);
  const auto last = CheckpointStore(folder / "whole").restore(false);
  EXPECT_EQ(last ? last->window.size() : 0, 10U);  // 2.6 * 496^0.65 is 146 games, in shards of 16

  std::filesystem::copy(folder / "whole", folder / "broken",
                        std::filesystem::copy_options::recursive);
  std::filesystem::remove(NumberedFiles(folder / "broken/checkpoints").path(30));
  ASSERT_FALSE(whole_state(folder / "broken") == whole_state(folder / "whole"));
  run_training({config, folder / "broken", true}, quiet(), false);
  EXPECT_TRUE(whole_state(folder / "broken") == whole_state(folder / "whole"));
}

TEST(Run, RatingsAndTheClosingMatchLeaveTrainingAsItWas) {
  const TemporaryFolder folder;
  TrainConfig config = tiny_run(4);
  run_training({config, folder / "plain"}, quiet(), false);
  config.rating_games = config.baseline_games = 4;
  config.baseline_movetime = 1;
  EXPECT_TRUE(run_training({config, folder / "rated"}, quiet(), false).match.has_value());
  EXPECT_TRUE(whole_state(folder / "rated") == whole_state(folder / "plain"));
}

}  // namespace
}  // namespace stonezero
