// LibTorch's passes, out to the limits of a game file.
#include <algorithm>

#include "nn/cpu/cpu_evaluator.h"
#include "nn/torch/device_net.h"
#include "nn/torch/learner.h"
#include "tests/nn/made_up_game.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

constexpr Device kDevice = {Device::Kind::kTorchCpu};

Evaluations on_our_kernels(const Net& net, const PositionBatch& batch) {
  return make_cpu_evaluator(net, Precision::kFloat)->evaluate_all(batch);
}

// Each row's target is its last legal action.
std::vector<TrainingBatch> batch_of(const MadeUpGame& game, size_t rows) {
  std::vector parts(1, TrainingBatch(game.info(), rows));
  TrainingBatch& batch = parts[0];
  batch.positions = game.positions(rows);
  const NumberLists& legal = batch.positions.actions;
  for (size_t row = 0; row < rows; ++row) {
    batch.policies[(row * legal.stride) + legal.counts[row] - 1] = 1;
    batch.values[row] = {row < 512 ? 0.7F : -0.7F, 0.2F};
  }
  return parts;
}

void expect_same_tensors(const Net& a, const Net& b, float tolerance) {
  for (size_t i = 0; i < a.tensors.size(); ++i) {
    const auto close = [&](float x, float y) { return std::abs(x - y) <= tolerance; };
    EXPECT_TRUE(std::ranges::equal(a.tensors[i], b.tensors[i], close)) << a.specs()[i].name;
  }
}

TEST(LargeGameInLibTorch, EachFamilyAnswersAsOurKernelsDo) {
  // With few kinds the residual net takes the logits of all sites, and with many only the legal.
  for (const MadeUpSizes& sizes :
       {MadeUpSizes{19, 19, 3000, 65'535, 32'767, 3000, 1100},
        MadeUpSizes{19, 17, 200, 60'000, 2000, 40'000, 1100}, MadeUpSizes{1, 5, 2, 10, 22, 10, 8},
        MadeUpSizes{1, 1, 2, 2, 4, 2, 2}}) {
    const MadeUpGame game(sizes);
    const PositionBatch batch = game.positions(3);
    DeviceNet device(game.info(), kDevice);
    for (const char* shape : {"mlp:16-8", "resnet:1x16"}) {
      SCOPED_TRACE(formatted("{} on {} kinds", shape, sizes.kinds));
      const Net net = net_with_large_heads(game.info(), shape);
      const Evaluations expected = on_our_kernels(net, batch);
      expect_close(batch, device.load(net)()->evaluate_all(batch), expected, 1e-3F);
      expect_close(batch, Learner(net, {}).evaluate(batch), expected, 1e-3F);
    }
  }
}

// With so many actions a device takes 512 rows at a time, and our own kernels take them all.
TEST(LargeGameInLibTorch, ABatchInSlicesPlaysAndTrainsAsAWhole) {
  const MadeUpGame game({5, 5, 1, 40'000, 200, 20, 30});
  const std::vector<TrainingBatch> parts = batch_of(game, 600);
  const PositionBatch& batch = parts[0].positions;
  const Net start = net_with_large_heads(game.info(), "mlp:8");
  expect_close(batch, DeviceNet(game.info(), kDevice).load(start)()->evaluate_all(batch),
               on_our_kernels(start, batch), 1e-4F);

  ThreadPool pool(1);
  Learner whole(start, {});
  Learner sliced(start, {.device = kDevice});
  const Losses expected = whole.step(parts, 0.01, pool);
  const Losses found = sliced.step(parts, 0.01, pool);
  EXPECT_NEAR(found.policy, expected.policy, 1e-4);
  EXPECT_NEAR(found.value, expected.value, 1e-4);
  // After one step these are a tenth of the gradients.
  expect_same_tensors(*sliced.state().first_moments, *whole.state().first_moments, 1e-6F);
}

// Kinds that no action has leave the net as it is, but make it read only the legal sites.
TEST(LargeGameInLibTorch, BothWaysToTheResidualNetsLogitsGiveTheSameGradients) {
  const MadeUpGame game({5, 4, 3, 60, 90, 12, 30});
  GameInfo many_kinds = game.info();
  many_kinds.action_kinds = 500;
  const Net few = net_with_large_heads(game.info(), "resnet:1x16");
  Net many(NetShape::parse("resnet:1x16", many_kinds));
  for (size_t i = 0; i < few.tensors.size(); ++i) {
    std::ranges::copy(few.tensors[i], many.tensors[i].begin());
  }
  ThreadPool pool(1);
  const auto moments = [&](const Net& net) {
    Learner learner(net, {});
    learner.step(batch_of(game, 16), 0.01, pool);
    return learner.state().first_moments;
  };
  Net expected(many.shape, NetForm::kTraining);
  const auto of_few = moments(few);
  for (size_t i = 0; i < expected.tensors.size(); ++i) {
    std::ranges::copy(of_few->tensors[i], expected.tensors[i].begin());
  }
  expect_same_tensors(*moments(many), expected, 1e-6F);
}

TEST(Heads, OneThatOnlyTrainsIsInNoExportedNet) {
  const MadeUpGame game({3, 3, 1, 9, 40, 9, 12});
  const PositionBatch batch = game.positions(3);
  for (const char* shape : {"mlp:8", "resnet:1x16"}) {
    const Net plain = net_with_large_heads(game.info(), shape);
    Net net = plain.in_form(NetForm::kExported);
    net.shape.heads.insert(net.shape.heads.begin(), {"margin", 5, /*exported=*/false});
    const Learner learner(net, {});
    EXPECT_EQ(learner.state().weights->tensor("margin", "bias").size(), 5);
    EXPECT_EQ(learner.net().specs(), plain.specs());
    expect_close(batch, learner.evaluate(batch), on_our_kernels(plain, batch), 1e-4F);
  }
}

}  // namespace
}  // namespace stonezero
