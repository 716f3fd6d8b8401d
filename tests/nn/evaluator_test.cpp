#include <algorithm>
#include <cmath>

#include "core/thread_pool.h"
#include "nn/cache.h"
#include "nn/cpu/cpu_evaluator.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

// Random biases and large heads, so that every term matters.
std::shared_ptr<Net> lively_net(const GameInfo& info, const std::string& shape) {
  auto net = std::make_shared<Net>(NetShape::parse(shape, info));
  Random random(1);
  for (Buffer<float>& tensor : net->tensors) {
    for (float& weight : tensor) weight = 0.4F * (random.uniform() - 0.5F);
  }
  return net;
}

// The net as its description reads, in doubles.
Evaluations by_definition(const Net& net, const PositionBatch& batch) {
  Evaluations out(batch);
  for (size_t row = 0; row < batch.size; ++row) {
    std::vector<double> x(net.shape.features);
    for (const Feature feature : batch.features(row)) x[feature] = 1;
    for (size_t layer = 0; layer < net.shape.widths.size(); ++layer) {
      std::vector<double> y(net.bias(layer), net.bias(layer) + net.shape.widths[layer]);
      for (size_t j = 0; j < y.size(); ++j) {
        for (size_t i = 0; i < x.size(); ++i) y[j] += x[i] * net.weight(layer)[(i * y.size()) + j];
        y[j] = std::max(y[j], 0.0);
      }
      x = y;
    }
    const auto head = [&](size_t layer, size_t output) {
      double sum = net.bias(layer)[output];
      for (size_t i = 0; i < x.size(); ++i)
        sum += x[i] * net.weight(layer)[(output * x.size()) + i];
      return static_cast<float>(sum);
    };
    float* logit = out.logits(row);
    for (const Action action : batch.actions(row)) *logit++ = head(net.policy_layer(), action);
    const auto odds = [&](size_t outcome) { return std::exp(head(net.value_layer(), outcome)); };
    const float total = odds(0) + odds(1) + odds(2);
    out.values[row] = {(odds(0) - odds(2)) / total, odds(1) / total};
  }
  return out;
}

TEST_P(EveryGame, BothKernelSetsComputeTheNetAsDefined) {
  const PositionBatch batch = described(*game, random_states(*game, 50));
  for (const char* shape : {"mlp:8", "mlp:120-104", "mlp:64-136-16"}) {
    const auto net = lively_net(info, shape);
    for (const Kernels* kernels : {&portable_kernels(), &best_kernels()}) {
      SCOPED_TRACE(concat(shape, " ", kernels->name));
      CpuEvaluator evaluator(*net, *kernels);
      expect_close(batch, evaluated(evaluator, batch), by_definition(*net, batch), 1e-4F);
    }
  }
}

TEST_P(EveryGame, AnAnswerDoesNotDependOnItsBatch) {
  const PositionBatch batch = described(*game, random_states(*game, 101));
  CpuEvaluator evaluator(*lively_net(info, "mlp:128-64"));
  Evaluations singly(batch);
  for (uint32_t row = 0; row < batch.size; ++row) evaluator.evaluate(batch, {&row, 1}, singly);
  expect_close(batch, evaluated(evaluator, batch), singly, 0);
}

TEST_P(EveryGame, ACrowdedCacheSharedByThreadsChangesNoAnswer) {
  const PositionBatch batch = described(*game, random_states(*game, 4000));
  HashEvaluator plain;
  const Evaluations expected = evaluated(plain, batch);
  EvaluationCache cache(info, 1);
  ThreadPool(3).run(3, [&](int /*thread*/) {
    CachedEvaluator cached(plain, cache);
    for (int round = 0; round < 5; ++round)
      expect_close(batch, evaluated(cached, batch), expected, 0);
    EXPECT_GT(cached.hits(), 1000);
    EXPECT_EQ(cached.hits() + cached.misses(), 5 * 4000);
  });
}

TEST(CpuEvaluator, AnOverflowIsAnErrorNotANaN) {
  const auto game = make_game("stones");
  const auto net = std::make_shared<Net>(NetShape::parse("mlp:8", game->info()));
  for (Buffer<float>& tensor : net->tensors) std::ranges::fill(tensor, 1e30F);
  CpuEvaluator evaluator(*net);
  EXPECT_THROW(evaluated(evaluator, described(*game, random_states(*game, 1))), RunError);
}

TEST(Cache, ForgetsWhenCleared) {
  const auto game = make_game("stones");
  const PositionBatch batch = described(*game, std::array{game->initial_state()});
  HashEvaluator plain;
  EvaluationCache cache(game->info(), 1);
  CachedEvaluator cached(plain, cache);
  evaluated(cached, batch);
  evaluated(cached, batch);
  cache.clear();
  evaluated(cached, batch);
  EXPECT_EQ(cached.hits(), 1);
  EXPECT_EQ(cached.misses(), 2);
}

TEST(Cache, ARepeatedBoardWithFewerTurnsLeftIsAnotherPosition) {
  const auto game = make_game("fal-dachai");
  const State first = game->parse("7/1WWWWW1/7/7/7/1RRRRR1/7 r 3,0,0 3,0,0 - 194");
  State again = first;
  for (const char* move : {"b2c4", "f6e4", "c4b2", "e4f6"}) {
    again = game->after(again, game->parse_move(again, move));
  }
  const PositionBatch batch = described(*game, std::array{first, again});
  EXPECT_FALSE(std::ranges::equal(batch.features(0), batch.features(1)));
  EXPECT_NE(batch.keys[0], batch.keys[1]);
}

TEST(NetShape, ReadsBothSpellingsAndRefusesTheRest) {
  const GameInfo info = make_game("stones")->info();
  EXPECT_EQ(NetShape::parse("MLP:256x2-32", info).text(), "mlp:256-256-32");
  for (const char* bad :
       {"", "mlp:", "mlp:12", "mlp:8192", "mlp:8x9", "mlp:8x0", "mlp:8-", "cnn:8"}) {
    EXPECT_TRUE(refuses([&] { NetShape::parse(bad, info); }, "bad net")) << bad;
  }
}

}  // namespace
}  // namespace stonezero
