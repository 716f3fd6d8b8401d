#include <algorithm>
#include <numeric>

#include "core/thread_pool.h"
#include "nn/cache.h"
#include "nn/cpu/cpu_evaluator.h"
#include "nn/kernels/byte_weights.h"
#include "nn/model.h"
#include "tests/nn/reference_net.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

// Random biases and large heads, so that every term matters.
std::shared_ptr<Net> lively_net(const GameInfo& info, const std::string& shape) {
  auto net = std::make_shared<Net>(NetShape::parse(shape, info));
  Random random(1);
  for (Buffer<float>& tensor : net->tensors) {
    for (float& weight : tensor)
      weight = (shape.starts_with("resnet") ? 0.2F : 0.4F) * (random.uniform() - 0.5F);
  }
  return net;
}

TEST_P(EveryGame, EveryKernelSetComputesTheNetAsDefined) {
  const PositionBatch batch = described(*game, random_states(*game, 10));
  for (const char* shape : {"mlp:8", "mlp:120-104", "mlp:64-136-16", "resnet:1x16", "resnet:2x32",
                            "resnet:1x48", "resnet:1x64"}) {
    SCOPED_TRACE(shape);
    const auto net = lively_net(info, shape);
    const Evaluations expected = by_definition(*net, batch);
    for_each_isa([&] {
      const auto evaluator = make_cpu_evaluator(*net, Precision::kFloat);
      expect_close(batch, evaluator->evaluate_all(batch), expected, 1e-4F);
    });
  }
}

// On random weights, which try every width of kernel.
TEST_P(EveryGame, IntegersStayCloseToFloats) {
  if (current_kernels().integer == nullptr) GTEST_SKIP() << "this processor has no integer kernels";
  const PositionBatch batch = described(*game, random_states(*game, 39));
  for (const char* shape :
       {"mlp:8-8", "mlp:120-104", "mlp:328-136-16", "mlp:256-256", "resnet:2x32", "resnet:1x48"}) {
    SCOPED_TRACE(shape);
    const auto net = lively_net(info, shape);
    const Evaluations expected = by_definition(*net, batch);
    for_each_isa([&] {
      expect_close(batch, make_cpu_evaluator(*net, Precision::kFast)->evaluate_all(batch), expected,
                   0.06F);
    });
  }
}

TEST_P(EveryGame, TheShippedNetPlaysInIntegersAsItDoesInFloats) {
  if (current_kernels().integer == nullptr) GTEST_SKIP() << "this processor has no integer kernels";
  const Model model = load_model(source_path("models/" + GetParam() + ".safetensors"));
  expect_integers_agree(*game, *model.net);
}

// A batch that begins with a dense row is all multiplied densely.
TEST(IntegerKernels, SkippingZerosChangesNoOutput) {
  constexpr int kStride = 640;
  constexpr int kRows = 6;
  Random random(1);
  for (const auto& [inputs, outputs] : {std::pair(128, 16), {336, 240}, {592, 128}}) {
    Buffer<float> weights(size_t{kStride} * kStride);
    for (float& weight : weights) weight = random.uniform() - 0.5F;
    const ByteWeights packed(weights.data(), inputs, outputs);
    const ByteLayer layer = packed.with(weights.data());
    Buffer<uint8_t> x(size_t{kRows} * kStride);
    for (size_t i = 0; i < x.size(); ++i) {
      x[i] = i < kStride || random.below(20) == 0 ? random.between(1, kTopByte) : 0;
    }
    const std::vector<float> steps = {1, 2, 3, 4, 5, 6};
    for_each_isa([&] {
      const IntegerKernels* kernels = current_kernels().integer;
      if (kernels == nullptr) return;
      Buffer<float> dense(x.size());
      Buffer<float> sparse(x.size());
      kernels->multiply(layer, x.data(), steps.data(), kRows, kStride, dense.data());
      kernels->multiply(layer, &x[kStride], &steps[1], kRows - 1, kStride, &sparse[kStride]);
      EXPECT_TRUE(std::equal(dense.begin() + kStride, dense.end(), sparse.begin() + kStride));
      EXPECT_GT(std::ranges::max(sparse), 0);
    });
  }
}

// Every input is the largest, and every weight of an output has one sign.
TEST(IntegerKernels, TheLargestProductsOfABlockDoNotOverflow) {
  constexpr int kWidth = 64;
  Random random(1);
  Buffer<float> weights(size_t{kWidth} * kWidth);
  std::vector<float> expected(kWidth);
  Buffer<float> bias(kWidth);
  std::ranges::fill(bias, 1e4F);  // which lifts the negative sums over the ReLU
  for (size_t i = 0; i < weights.size(); ++i) {
    weights[i] = (i % 2 == 0 ? 1.0F : -1.0F) * (1 - (random.uniform() / 16));
    expected[i % kWidth] += weights[i] * kTopByte;
  }
  const ByteWeights packed(weights.data(), kWidth, kWidth);
  Buffer<uint8_t> x(kWidth);
  std::ranges::fill(x, kTopByte);
  const float step = 1;
  for_each_isa([&] {
    const IntegerKernels* kernels = current_kernels().integer;
    if (kernels == nullptr) return;
    Buffer<float> out(kWidth);
    kernels->multiply(packed.with(bias.data()), x.data(), &step, 1, kWidth, out.data());
    for (int i = 0; i < kWidth; ++i) EXPECT_NEAR((out[i] - bias[i]) / expected[i], 1, 0.01) << i;
  });
}

TEST_P(EveryGame, TheLargestFirstLayerSumFitsItsIntegers) {
  // Every weight is the largest, and the position has as many features as any may.
  Net net(NetShape::parse("mlp:8-8", info));
  for (Buffer<float>& tensor : net.tensors) std::ranges::fill(tensor, 0.05F);
  // The second layer passes the first on, with no rounding of its own.
  Buffer<float>& second = net.tensor("hidden.1", "weight");
  for (size_t i = 0; i < second.size(); ++i) second[i] = i / 8 == i % 8 ? 1 : 0;
  PositionBatch batch = described(*game, random_states(*game, 1));
  struct MostFeatures : FeatureSource {
    int count = 0;
    void list_features(StateSpan /*states*/, std::span<const uint32_t> /*rows*/,
                       NumberLists& out) const override {
      out.counts[0] = static_cast<uint16_t>(count);
      std::iota(out.numbers.begin(), out.numbers.begin() + count, 0);
    }
  } most;
  most.count = info.max_features;
  batch.source = &most;
  expect_close(batch, make_cpu_evaluator(net, Precision::kFast)->evaluate_all(batch),
               by_definition(net, batch), 0.01F);
}

TEST_P(EveryGame, AnAnswerDoesNotDependOnItsBatch) {
  const PositionBatch batch = described(*game, random_states(*game, 103));
  for (const char* shape : {"mlp:128-64-48", "resnet:1x16"}) {
    for (const Precision precision : {Precision::kFloat, Precision::kFast}) {
      for_each_isa([&] {
        const auto evaluator = make_cpu_evaluator(*lively_net(info, shape), precision);
        expect_close(batch, evaluator->evaluate_all(batch), evaluated_singly(*evaluator, batch), 0);
      });
    }
  }
}

TEST_P(EveryGame, DrawingTheNormsOutAndFoldingThemInChangesNoAnswer) {
  const PositionBatch batch = described(*game, random_states(*game, 5));
  const auto net = lively_net(info, "resnet:1x16");
  const Net again = net->in_form(NetForm::kTraining).in_form(NetForm::kExported);
  expect_close(batch, by_definition(again, batch), by_definition(*net, batch), 1e-5F);
}

TEST_P(EveryGame, ACrowdedCacheSharedByThreadsChangesNoAnswer) {
  const PositionBatch batch = described(*game, random_states(*game, 4000));
  HashEvaluator plain;
  const Evaluations expected = plain.evaluate_all(batch);
  EvaluationCache cache(info, 1);
  ThreadPool(3).run(3, [&](int /*thread*/) {
    CachedEvaluator cached(plain, cache);
    for (int round = 0; round < 5; ++round)
      expect_close(batch, cached.evaluate_all(batch), expected, 0);
    EXPECT_GT(cached.hits(), 1000);
    EXPECT_EQ(cached.hits() + cached.misses(), 5 * 4000);
  });
}

TEST(CpuEvaluator, AnOverflowIsAnErrorNotANaN) {
  const auto game = make_game("stones");
  const PositionBatch batch = described(*game, random_states(*game, 1));
  for (const char* shape : {"mlp:8", "mlp:8-8", "mlp:8-8-8", "resnet:1x16"}) {
    Net net(NetShape::parse(shape, game->info()));
    for (Buffer<float>& tensor : net.tensors) std::ranges::fill(tensor, 1e30F);
    for (const Precision precision : {Precision::kFloat, Precision::kFast}) {
      EXPECT_THROW(make_cpu_evaluator(net, precision)->evaluate_all(batch), RunError) << shape;
    }
  }
}

// Two nets answer for the same few positions, so every store is over a slot that is being read.
TEST(Cache, ASlotThatIsBeingWrittenIsNeverRead) {
  const auto game = make_game("fal-dachai");
  const PositionBatch batch = described(*game, random_states(*game, 2));
  EvaluationCache cache(game->info(), 1);
  std::atomic<int> hits = 0;
  std::atomic<int> mixed = 0;
  ThreadPool(2).run(2, [&](int net) {
    Evaluations own(batch);
    std::ranges::fill(own.logit_lists, static_cast<float>(net));
    Evaluations found(batch);
    for (int round = 0; round < 1'000'000; ++round) {
      cache.store(net, batch, 1, own);
      if (!cache.find(net, batch, 1, found)) continue;
      ++hits;
      if (!std::equal(own.logits(1), own.logits(1) + batch.actions.counts[1], found.logits(1))) {
        ++mixed;
      }
    }
  });
  EXPECT_GT(hits, 0);
  EXPECT_EQ(mixed, 0);
}

TEST(Cache, ForgetsWhenCleared) {
  const auto game = make_game("stones");
  const PositionBatch batch = described(*game, only(game->initial_state()));
  HashEvaluator plain;
  EvaluationCache cache(game->info(), 1);
  CachedEvaluator cached(plain, cache);
  cached.evaluate_all(batch);
  cached.evaluate_all(batch);
  cache.clear();
  cached.evaluate_all(batch);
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
  const PositionBatch batch = described(*game, States{first, again});
  EXPECT_FALSE(std::ranges::equal(features_of(batch, 0), features_of(batch, 1)));
  EXPECT_NE(batch.keys[0], batch.keys[1]);
}

TEST(NetShape, ReadsEachSpellingAndRefusesTheRest) {
  const GameInfo info = make_game("stones")->info();
  EXPECT_EQ(NetShape::parse("MLP:256x2-32", info).text(), "mlp:256-256-32");
  EXPECT_EQ(NetShape::parse(" ResNet:4X32", info).text(), "resnet:4x32");
  for (const char* bad : {"", "mlp:", "mlp:12", "mlp:8192", "mlp:8x9", "mlp:8x0", "mlp:8-", "cnn:8",
                          "resnet", "resnet:4", "resnet:0x32", "resnet:4x24", "resnet:41x32",
                          "resnet:4x400", "resnet:4x32-8"}) {
    EXPECT_TRUE(refuses([&] { NetShape::parse(bad, info); }, "bad net")) << bad;
  }
}

}  // namespace
}  // namespace stonezero
