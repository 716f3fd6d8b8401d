#include "train/trainer.h"

#include "agent/arena.h"
#include "nn/cpu/cpu_evaluator.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

TrainConfig small_run(const std::string& game, int games) {
  TrainConfig config;
  config.game = game;
  config.net = "mlp:64-32";
  config.threads = 2;
  config.cache_mb = 4;
  config.selfplay = {.games = games, .simulations = 16};
  config.batch_size = 256;
  return config;
}

Trainer new_trainer(const TrainConfig& config) { return {config, first_checkpoint(config, {})}; }

void train(Trainer& trainer, int iterations) {
  const std::atomic<bool> never = false;
  for (int done = 0; done < iterations; ++done) {
    trainer.iterate([&](double share) { return (done + share) / iterations; }, never);
  }
}

TEST(Trainer, SelfPlayAloneMakesANetThatBeatsItsUntrainedSelf) {
  for (const char* name : {"stones", "connect-four"}) {
    Trainer trainer = new_trainer(small_run(name, 256));
    const Model before = trainer.model();
    train(trainer, 12);
    MatchConfig match;
    match.games = 200;
    match.budget.nodes = 16;
    const auto result = play_match(*before.game, net_bot(before.game, trainer.model().net, "after"),
                                   net_bot(before.game, before.net, "before"), match);
    EXPECT_GT(result.rating.score, 0.8) << name;
  }
}

TEST(Trainer, TheExportedFileAnswersAsLibTorchDoesOnTrainedWeights) {
  for (const std::string& name : game_names()) {
    SCOPED_TRACE(name);
    Trainer trainer = new_trainer(small_run(name, 128));
    train(trainer, 5);
    const Model exported = decode_model(encode_model(trainer.model()));
    const PositionBatch batch = described(*exported.game, random_states(*exported.game, 1000));

    for (const ForwardPath path : {ForwardPath::kDense, ForwardPath::kSparse}) {
      Evaluations expected(batch);
      trainer.learner().evaluate(batch, path, expected);
      for (const Kernels* kernels : {&portable_kernels(), &best_kernels()}) {
        CpuEvaluator evaluator(*exported.net, *kernels);
        expect_close(batch, evaluated(evaluator, batch), expected, 1e-4F);
        Evaluations singly(batch);
        for (uint32_t row = 0; row < batch.size; ++row)
          evaluator.evaluate(batch, {&row, 1}, singly);
        expect_close(batch, singly, expected, 1e-4F);
      }
    }
  }
}

TEST(Trainer, OneSeedAndThreadCountGiveTheSameWeights) {
  const auto weights = [](int64_t seed, int threads) {
    TrainConfig config = small_run("stones", 100);
    config.seed = seed;
    config.threads = threads;
    Trainer trainer = new_trainer(config);
    train(trainer, 3);
    return encode_model(trainer.model());
  };
  EXPECT_TRUE(weights(1, 1) == weights(1, 2));  // the learner has one thread in both
  EXPECT_TRUE(weights(1, 4) == weights(1, 4));  // and here two
  EXPECT_FALSE(weights(1, 2) == weights(2, 2));
}

}  // namespace
}  // namespace stonezero
