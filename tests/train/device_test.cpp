// The GPU's code path: on LibTorch's CPU backend everywhere, and on CUDA where there is a GPU.
#include "agent/arena/arena.h"
#include "nn/cpu/cpu_evaluator.h"
#include "nn/torch/device_net.h"
#include "tests/support/support.h"
#include "train/loop/device_choice.h"
#include "train/loop/trainer.h"

namespace stonezero {
namespace {

class OnDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    try {
      device = choose_device(GetParam().starts_with("Cuda") ? "cuda" : "libtorch-cpu", {});
    } catch (const InputError& error) {
      GTEST_SKIP() << error.what();
    }
    const bool bfloat = GetParam().ends_with("Bf16");
    if (bfloat && !device.bfloat) GTEST_SKIP() << "this device has no bf16";
    device.bfloat = bfloat;
  }

  // cuDNN rounds floats to ten bits, and bf16 has seven.
  float tolerance() const {
    if (device.bfloat) return 0.1F;
    return device.kind == Device::Kind::kCuda ? 0.02F : 1e-4F;
  }

  Device device;
};

INSTANTIATE_TEST_SUITE_P(, OnDevice,
                         testing::Values("CpuFloat", "CpuBf16", "CudaFloat", "CudaBf16"),
                         [](const auto& test) { return test.param; });

// Biases and heads too are large enough that a misplaced one shows.
Net lively_net(const char* shape, const GameInfo& info, uint64_t seed) {
  Net net = Net::random(NetShape::parse(shape, info), seed);
  Random random(seed);
  for (size_t i = 0; i < net.tensors.size(); ++i) {
    const std::string& name = net.specs()[i].name;
    if (name.ends_with(".weight") && name != "policy.weight" && name != "value.weight") continue;
    for (float& weight : net.tensors[i]) weight = 0.6F * (random.uniform() - 0.5F);
  }
  return net;
}

TEST_P(OnDevice, ManyThreadsGetTheAnswersOfOurOwnKernels) {
  ThreadPool pool(4);
  for (const std::string& name : built_in_names()) {
    const auto game = make_game(name);
    DeviceNet runner(game->info(), device);
    for (const char* shape : {"mlp:64-32", "resnet:2x16", "cell:2x32"}) {
      SCOPED_TRACE(name + " " + shape);
      const Net net = lively_net(shape, game->info(), 1);
      const EvaluatorFactory evaluators = runner.load(net);
      pool.run(8, [&](int task) {
        const PositionBatch batch = described(*game, random_states(*game, 1 + (task * 9), task));
        expect_close(batch, evaluators()->evaluate_all(batch),
                     make_cpu_evaluator(net, Precision::kFloat)->evaluate_all(batch), tolerance());
      });
    }
  }
}

TEST_P(OnDevice, AResidualNetAnswersOnBoardsOfAnyShapeAndUnderChance) {
  for (const char* name : {"pig", "kalah", "2048", "ludo", "chess"}) {
    SCOPED_TRACE(name);
    const auto game = make_game(name);
    const Net net = lively_net("resnet:1x16", game->info(), 1);
    const PositionBatch batch = described(*game, random_states(*game, 40));
    Evaluations found = DeviceNet(game->info(), device).load(net)()->evaluate_all(batch);
    Evaluations expected = make_cpu_evaluator(net, Precision::kFloat)->evaluate_all(batch);
    for (Evaluations* each : {&found, &expected}) {  // a solo score is in points
      for (MoverValue& value : each->values) {
        if (game->info().seats == 1)
          value.score = std::asinh(value.score / game->info().payoff_unit);
      }
    }
    expect_close(batch, found, expected, tolerance());
  }
}

TEST_P(OnDevice, AnEvaluatorAnswersWithTheNewestNetInBatchesOfEverySize) {
  const auto game = make_game("stones");
  DeviceNet runner(game->info(), device);
  const auto evaluator = runner.load(lively_net("resnet:1x16", game->info(), 9))();
  for (int round = 0; round < 3; ++round) {
    const Net net = lively_net("resnet:1x16", game->info(), round);
    runner.load(net);
    for (const int size : {1, 150, 3, 300, 150, 2}) {
      const PositionBatch batch = described(*game, random_states(*game, size, size + round));
      expect_close(batch, evaluator->evaluate_all(batch),
                   make_cpu_evaluator(net, Precision::kFloat)->evaluate_all(batch), tolerance());
    }
  }
}

TEST_P(OnDevice, OutputsThatOverflowAreAnError) {
  const auto game = make_game("stones");
  Net net = lively_net("mlp:16", game->info(), 1);
  for (Buffer<float>& tensor : net.tensors) std::ranges::fill(tensor, 1e30F);
  DeviceNet runner(game->info(), device);
  EXPECT_THROW(runner.load(net)()->evaluate_all(described(*game, random_states(*game, 3))),
               RunError);
}

TEST_P(OnDevice, TheLearnerFollowsTheCpus) {
  const auto game = make_game("connect-four");
  std::vector both(2, TrainingBatch(game->info(), 64));
  for (size_t part = 0; part < both.size(); ++part) {
    game->describe(random_states(*game, 64, 1 + part), both[part].positions);
    for (size_t row = 0; row < 64; ++row) {
      both[part].policies[(row * both[part].positions.actions.stride)] = 1;
      both[part].values[row] = {row % 3 == part ? -0.5F : 0.7F, 0.2F};
    }
  }
  const TrainingBatch& batch = both[0];
  ThreadPool pool(1);
  for (const char* shape : {"mlp:64-32", "resnet:2x16"}) {
    const Net start = lively_net(shape, game->info(), 2);
    Learner ours(start, {.weight_decay = 0.1});
    Learner theirs(start, {.weight_decay = 0.1, .device = device});
    std::vector<double> sums;
    for (int step = 0; step < 12; ++step) {
      const auto parts = std::span(both).first(step % 3 == 1 ? 2 : 1);
      const Losses expected = ours.step(parts, 0.002, pool);
      const Losses found = theirs.step(parts, 0.002, pool);
      EXPECT_NEAR(found.policy, expected.policy, std::max(1e-3F, tolerance())) << shape;
      EXPECT_NEAR(found.value, expected.value, std::max(1e-3F, tolerance())) << shape;
      sums.push_back(found.policy + found.value);
    }
    EXPECT_LT(sums.back(), sums.front() - 0.5) << shape;
    // What leaves the device is what it trained.
    expect_close(batch.positions, theirs.evaluate(batch.positions),
                 make_cpu_evaluator(theirs.net(), Precision::kFloat)->evaluate_all(batch.positions),
                 tolerance());
  }
}

// Of all the tensors as one vector.
double relative_distance(const Net& found, const Net& expected) {
  double errors = 0;
  double squares = 0;
  for (size_t i = 0; i < expected.tensors.size(); ++i) {
    for (size_t k = 0; k < expected.tensors[i].size(); ++k) {
      errors += std::pow(found.tensors[i][k] - expected.tensors[i][k], 2);
      squares += std::pow(expected.tensors[i][k], 2);
    }
  }
  return std::sqrt(errors / squares);
}

// A graph that is replayed must read the new batch, and must spare another graph's results.
TEST_P(OnDevice, EveryKindOfNetGetsTheCpusGradientsAsItsBatchesChange) {
  struct Case {
    const char* game;
    RuleOptions rules;
    const char* net;
  };
  ThreadPool pool(1);
  const std::atomic<bool> never = false;
  for (const Case& each :
       {Case{"fal-dachai", {}, "mlp:32-16+pairs16+lines"}, Case{"chess", {}, "resnet:1x16"},
        Case{"hex", {{"size", "5"}}, "cell:1x32"}, Case{"pig", {{"players", "3"}}, "mlp:16"},
        Case{"2048", {}, "resnet:1x16"}}) {
    SCOPED_TRACE(each.game);
    const auto game = make_game(each.game, each.rules);
    EvaluationCache cache(game->info(), 0);
    ReplayWindow window(*game);
    window.add(play_shard(*game, {.games = 4, .simulations = 4}, 1,
                          {&pool, copies_of(UniformEvaluator()), &cache, &never}),
               {});
    const Net start = Net::random(NetShape::parse(each.net, game->info()), 1);
    Learner ours(start, {});
    Learner theirs(start, {.device = device});
    Random random(1);
    for (const std::vector<size_t>& sizes :
         {std::vector<size_t>{24}, {8, 8}, {24}, {24, 24, 24}, {8}}) {
      std::vector<TrainingBatch> parts;
      for (const size_t size : sizes) window.draw(random, parts.emplace_back(start.shape, size));
      // At this rate the weights stay, and the first moments are means of the gradients.
      ours.step(parts, 0, pool);
      theirs.step(parts, 0, pool);
      EXPECT_LT(relative_distance(*theirs.state().first_moments, *ours.state().first_moments),
                std::max(1e-3F, 2 * tolerance()));
    }
  }
}

TEST_P(OnDevice, SelfPlayAloneMakesANetThatBeatsItsUntrainedSelfOnTheCpu) {
  TrainConfig config;
  config.game = "connect-four";
  config.net = "mlp:64-32";
  config.threads = 2;
  config.selfplay = {.games = 256, .simulations = 12, .cache_mb = 4};
  config.batch_size = 256;
  const std::atomic<bool> never = false;
  const auto source = make_source(config, {device}, never);
  Trainer trainer(config, {device}, first_checkpoint(config));
  const Model before = trainer.model();
  constexpr int kIterations = 10;
  for (int done = 0; done < kIterations; ++done) {
    const auto progress = [&](double share) { return (done + share) / kIterations; };
    EXPECT_EQ(trainer.iterate(*source, progress, never).selfplay.games, done == 0 ? 512 : 256);
  }
  MatchConfig match;
  match.games = 400;
  match.budget.nodes = 16;
  const auto result = play_match(*before.game, net_bot(before.game, trainer.model().net, "after"),
                                 net_bot(before.game, before.net, "before"), match);
  EXPECT_GT(result.rating.score, 0.7);
}

}  // namespace
}  // namespace stonezero
