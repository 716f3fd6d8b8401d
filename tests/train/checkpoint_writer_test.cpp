#include "train/store/checkpoint_writer.h"

#include "core/os/files.h"
#include "tests/support/support.h"
#include "train/loop/trainer.h"

namespace stonezero {
namespace {

class Writer : public testing::Test {
 protected:
  Writer() {
    TrainConfig config;
    config.game = "connect-four";
    config.net = "mlp:8";
    start = first_checkpoint(config);
  }

  // Its line is longer than any that a run writes.
  Checkpoint after(int iteration) const {
    Checkpoint checkpoint = start;
    checkpoint.iteration = iteration;
    checkpoint.metrics = formatted(R"({{"iteration":{},"x":"{:1000}"}})", iteration, "");
    return checkpoint;
  }

  std::string lines(int last) const {
    std::string text;
    for (int iteration = 1; iteration <= last; ++iteration) text += after(iteration).metrics + "\n";
    return text;
  }

  void write(int iterations) {
    CheckpointWriter writer(run, CheckpointStore(run), start);
    for (int iteration = 1; iteration <= iterations; ++iteration) writer.add(after(iteration), {});
  }

  Checkpoint restored() const {
    const auto stored = CheckpointStore(run).restore(false);
    return stored ? stored->checkpoint : start;
  }

  std::string logged() const { return read_file(run / "metrics.jsonl", 1 << 24); }

  TemporaryFolder folder;
  std::filesystem::path run = folder / "";
  Checkpoint start;
};

TEST_F(Writer, SkipsCheckpointsButNoLineOfMetrics) {
  write(1700);
  EXPECT_TRUE(logged() == lines(1700));
  const Checkpoint newest = restored();
  EXPECT_EQ(newest.iteration, 1700);
  EXPECT_NE(newest.earlier_metrics, "");
}

TEST_F(Writer, LinesThatAKillCutOffComeBackFromTheCheckpoint) {
  write(30);
  const Checkpoint newest = restored();
  const size_t before =
      lines(30).size() - newest.earlier_metrics.size() - newest.metrics.size() - 1;
  for (size_t kept = before; kept <= lines(30).size(); kept += 700) {
    std::filesystem::resize_file(run / "metrics.jsonl", kept);
    const MetricsLog log(run, newest);
    ASSERT_TRUE(logged() == lines(30)) << kept;
  }
}

TEST_F(Writer, AFailedWriteReachesTheRun) {
  CheckpointWriter writer(run, CheckpointStore(run), start);
  writer.add(after(1), {});
  writer.flush();
  std::filesystem::create_directory(NumberedFiles(run / "checkpoints").path(2));
  writer.add(after(2), {});
  EXPECT_THROW(writer.flush(), RunError);
  EXPECT_THROW(writer.add(after(3), {}), RunError);
  EXPECT_EQ(writer.saved_iteration(), 1);
  EXPECT_TRUE(logged() == lines(1));
}

}  // namespace
}  // namespace stonezero
