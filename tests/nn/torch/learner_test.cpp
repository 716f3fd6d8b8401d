#include "nn/torch/learner.h"

#include <limits>

#include "nn/cpu/cpu_evaluator.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

// Targets that are arbitrary, but the same for a position in any batch.
TrainingBatch arbitrary_batch(const Game& game, StateSpan states) {
  TrainingBatch batch(game.info(), states.size());
  game.describe(states, batch.positions);
  for (size_t row = 0; row < states.size(); ++row) {
    Random random(batch.positions.keys[row]);
    float* policy = &batch.policies[row * batch.positions.actions.stride];
    for (const float share : {0.75F, 0.25F})
      policy[random.below(batch.positions.actions.counts[row])] += share;
    batch.values[row] = {random.uniform() - 0.5F, 0.4F};
    batch.results.push_back(random.below(2) == 0 ? MoverValue{0, 1} : MoverValue{-1, 0});
  }
  return batch;
}

class Learning : public testing::Test {
 protected:
  // The answers on the batch after some steps.
  Evaluations trained(const std::vector<TrainingBatch>& parts, Device device = {}) {
    Learner learner(start, {.weight_decay = 0.1, .value_weight = 2, .device = device});
    for (int step = 0; step < 10; ++step) learner.step(parts, 0.002, pool);
    return Learner(learner.state(), {.device = kPlain}).evaluate(whole[0].positions);
  }

  static constexpr Device kPlain = {Device::Kind::kTorchCpu};  // LibTorch's operators throughout
  std::shared_ptr<const Game> game = make_game("fal-dachai");
  States states = random_states(*game, 200);
  std::vector<TrainingBatch> whole = {arbitrary_batch(*game, states)};
  Net start = Net::random(NetShape::parse("mlp:104-40", game->info()), 1);
  ThreadPool pool{2};
};

TEST_F(Learning, TheSparseGradientsAreLibTorchsOwn) {
  for (const char* shape : {"mlp:104-40", "mlp:24", "mlp:40-72-16", "mlp:40-16+pairs24+lines"}) {
    SCOPED_TRACE(shape);
    start = Net::random(NetShape::parse(shape, game->info()), 1);
    expect_close(whole[0].positions, trained(whole), trained(whole, kPlain), 1e-3F);
  }
}

// AdamW hides a gradient's scale, but its first moment after one step shows it.
TEST_F(Learning, TheSparseLossesAndGradientsHaveLibTorchsSize) {
  const std::vector parts = {arbitrary_batch(*game, states.span().subspan(0, 100)),
                             arbitrary_batch(*game, states.span().subspan(100, 100))};
  Learner ours(start, {.value_weight = 2});
  Learner plain(start, {.value_weight = 2, .device = kPlain});
  const Losses found = ours.step(parts, 0.002, pool);
  const Losses expected = plain.step(whole, 0.002, pool);
  EXPECT_NEAR(found.policy, expected.policy, 1e-5);
  EXPECT_NEAR(found.value, expected.value, 1e-5);
  const auto a = ours.state().first_moments;
  const auto b = plain.state().first_moments;
  for (size_t i = 0; i < a->tensors.size(); ++i) {
    const float largest = std::ranges::max(b->tensors[i]);
    const auto close = [&](float x, float y) { return std::abs(x - y) <= 1e-4F * largest; };
    EXPECT_GT(largest, 0);
    EXPECT_TRUE(std::ranges::equal(a->tensors[i], b->tensors[i], close)) << a->specs()[i].name;
  }
}

TEST_F(Learning, ABatchInPartsTrainsAsAWhole) {
  const std::vector parts = {arbitrary_batch(*game, states.span().subspan(0, 100)),
                             arbitrary_batch(*game, states.span().subspan(100, 100))};
  expect_close(whole[0].positions, trained(parts), trained(whole), 1e-3F);
}

TEST_F(Learning, PatternsTrainAlikeInPartsAndOnAnyNumberOfThreads) {
  start = Net::random(NetShape::parse("mlp:40-16+pairs+lines8", game->info()), 1);
  const std::vector parts = {arbitrary_batch(*game, states.span().subspan(0, 100)),
                             arbitrary_batch(*game, states.span().subspan(100, 100))};
  expect_close(whole[0].positions, trained(parts), trained(whole), 1e-3F);
  const auto table = [&](int threads) {
    ThreadPool some(threads);
    Learner learner(start, {});
    for (int step = 0; step < 3; ++step) learner.step(parts, 0.002, some);
    const Net net = learner.net();
    return std::vector(net.tensor("pairs", "weight").begin(), net.tensor("pairs", "weight").end());
  };
  EXPECT_EQ(table(1), table(3));
}

TEST_F(Learning, AStepChangesOnlyThePatternsOfItsBatch) {
  start = Net::random(NetShape::parse("mlp:32-16+pairs8", game->info()), 1);
  std::ranges::fill(start.tensor("pairs", "weight"), 0.01F);
  // Each row of five makes four pairs, and the two rows make five along the files and two across.
  const std::vector one = {arbitrary_batch(*game, only(game->initial_state()))};
  for (const Device device : {Device(), kPlain}) {
    Learner learner(start, {.weight_decay = 1, .device = device});
    for (int step = 0; step < 3; ++step) learner.step(one, 0.002, pool);
    const Net net = learner.net();
    const Buffer<float>& table = net.tensor("pairs", "weight");
    EXPECT_EQ(std::ssize(table) - std::ranges::count(table, 0.01F), 15 * 8);
  }
}

TEST_F(Learning, FitsItsTargets) {
  Learner learner(start, {});
  const Losses before = learner.step(whole, 0.01, pool);
  Losses after;
  for (int step = 0; step < 300; ++step) after = learner.step(whole, 0.01, pool);
  EXPECT_LT(after.policy, before.policy / 20);
  EXPECT_LT(after.value, before.value / 20);

  const auto evaluator = make_cpu_evaluator(learner.net(), Precision::kFloat);
  const Evaluations answers = evaluator->evaluate_all(whole[0].positions);
  for (size_t row = 0; row < states.size(); ++row) {
    ASSERT_NEAR(answers.values[row].score, whole[0].values[row].score, 0.2);
  }
}

TEST_F(Learning, ALossThatIsNotFiniteIsReportedAndChangesNoWeight) {
  whole[0].values[7].draw = std::numeric_limits<float>::quiet_NaN();
  start = Net::random(NetShape::parse("mlp:104-40+lines8", game->info()), 1);
  for (const Device device : {Device(), kPlain}) {
    Learner learner(start, {.device = device});
    EXPECT_THROW(learner.step(whole, 0.01, pool), RunError);
    EXPECT_TRUE(std::ranges::equal(learner.net().tensors, start.tensors, std::ranges::equal));
  }
}

TEST_F(Learning, TheChancesHeadChangesNoOtherWeight) {
  const Net without = Net::random(start.shape.with_chances_head(false), 1);
  for (const Device device : {Device(), kPlain}) {
    const auto learned = [&](const Net& net) {
      Learner learner(net, {.device = device});
      for (int step = 0; step < 3; ++step) learner.step(whole, 0.01, pool);
      return learner.net();
    };
    const Net with = learned(start);
    EXPECT_TRUE(std::ranges::equal(learned(without).tensors,
                                   std::span(with.tensors).first(without.tensors.size()),
                                   std::ranges::equal));
    EXPECT_LT(with.tensor(kChancesHead, "bias")[0], 0);  // no game was won
  }
}

}  // namespace
}  // namespace stonezero
