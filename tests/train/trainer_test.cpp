#include "train/loop/trainer.h"

#include <set>

#include "agent/arena/arena.h"
#include "nn/cpu/cpu_evaluator.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

TrainConfig small_run(const std::string& game, int games) {
  TrainConfig config;
  config.game = game;
  config.net = "mlp:64-32";
  config.threads = 2;
  config.selfplay = {.games = games, .simulations = 16, .cache_mb = 4};
  config.batch_size = 256;
  return config;
}

Trainer new_trainer(const TrainConfig& config) { return {config, {}, first_checkpoint(config)}; }

void train(Trainer& trainer, const TrainConfig& config, int iterations) {
  const std::atomic<bool> never = false;
  const auto source = make_source(config, {}, never);
  for (int done = 0; done < iterations; ++done) {
    trainer.iterate(*source, [&](double share) { return (done + share) / iterations; }, never);
  }
}

TEST(Trainer, SelfPlayAloneMakesANetThatBeatsItsUntrainedSelf) {
  for (const char* name : {"stones", "connect-four"}) {
    const TrainConfig config = small_run(name, 256);
    Trainer trainer = new_trainer(config);
    const Model before = trainer.model();
    train(trainer, config, 12);
    MatchConfig match;
    match.games = 200;
    match.budget.nodes = 16;
    const auto result = play_match(*before.game, net_bot(before.game, trainer.model().net, "after"),
                                   net_bot(before.game, before.net, "before"), match);
    EXPECT_GT(result.rating.score, 0.8) << name;
  }
}

// Each side plays the first choice of its policy, so no search can hide a net that learns nothing.
TEST(Trainer, AGameFilesPolicyLearnsInEachFamily) {
  const auto game = example_game("hex", {{"size", "5"}});
  for (const char* net : {"cell:2x32", "mlp:64-32+lines16"}) {
    TrainConfig config = small_run("hex", 32);
    config.rules = game->rules();
    config.game_fingerprint = game->fingerprint();
    config.game_edition = game->edition().text();
    config.net = net;
    config.selfplay.opening_moves = 2;
    config.batch_size = 64;
    config.reuse = 4;
    Trainer trainer = new_trainer(config);
    const Model before = trainer.model();
    train(trainer, config, 40);
    const auto policy = [&](const Model& model) -> MatchPolicy {
      return [&](StateSpan states, std::span<const uint64_t> /*seeds*/) {
        const PositionBatch batch = described(*game, states);
        const Evaluations found =
            make_cpu_evaluator(*model.net, Precision::kFast)->evaluate_all(batch);
        std::vector<Answer> answers;
        for (size_t row = 0; row < batch.size; ++row) {
          const std::span logits(found.logits(row), batch.actions.counts[row]);
          answers.emplace_back(
              batch.actions[row][std::ranges::max_element(logits) - logits.begin()]);
        }
        return answers;
      };
    };
    MatchConfig match;
    match.games = 200;
    match.opening_moves = 2;
    EXPECT_GT(
        play_batch_match(*game, {policy(trainer.model()), policy(before)}, match).rating.score,
        0.85)
        << net;
  }
}

void expect_export_agrees(const Model& model, const Learner& learner) {
  const Model exported = decode_model(encode_model(model));
  const PositionBatch batch = described(*exported.game, random_states(*exported.game, 1000));
  for (const Device::Kind kind : {Device::Kind::kTorchCpu, Device::Kind::kCpu}) {
    const Evaluations expected = Learner(learner.state(), {.device = {kind}}).evaluate(batch);
    for_each_isa([&] {
      const auto evaluator = make_cpu_evaluator(*exported.net, Precision::kFloat);
      expect_close(batch, evaluator->evaluate_all(batch), expected, 1e-4F);
      expect_close(batch, evaluated_singly(*evaluator, batch), expected, 1e-4F);
    });
  }
}

TEST(Trainer, TheExportedFileAnswersAsLibTorchDoesOnTrainedWeights) {
  for (const std::string& name : built_in_names()) {
    SCOPED_TRACE(name);
    const TrainConfig config = small_run(name, 128);
    Trainer trainer = new_trainer(config);
    train(trainer, config, 5);
    expect_export_agrees(trainer.model(), Learner(trainer.checkpoint().learner, {}));
  }
}

TEST(Trainer, ExportFoldsTrainedAndNegativeNormScales) {
  for (const std::string& name : built_in_names()) {
    SCOPED_TRACE(name);
    TrainConfig config = small_run(name, 16);
    config.net = "resnet:2x16";
    config.batch_size = 32;
    config.selfplay.simulations = 4;
    Trainer trainer = new_trainer(config);
    const LearnerState before = trainer.checkpoint().learner;
    train(trainer, config, 2);
    expect_export_agrees(trainer.model(), Learner(trainer.checkpoint().learner, {}));
    expect_integers_agree(*trainer.model().game, *trainer.model().net);

    LearnerState state = trainer.checkpoint().learner;
    const auto weights = std::make_shared<Net>(state.weights->in_form(NetForm::kTraining));
    for (size_t conv = 0; conv < 4; ++conv) {
      const std::string layer = formatted("blocks.{}.conv{}", conv / 2, conv % 2);
      Buffer<float>& scales = weights->tensor(layer, "scale");
      EXPECT_FALSE(std::ranges::equal(scales, before.weights->tensor(layer, "scale")));
      for (size_t channel = conv; channel < scales.size(); channel += 3) scales[channel] *= -2;
    }
    state.weights = weights;
    const Learner negated(state, {});
    expect_export_agrees({trainer.model().game, std::make_shared<Net>(negated.net())}, negated);
  }
}

TEST(Trainer, OneSeedAndThreadCountGiveTheSameWeights) {
  const auto weights = [](int64_t seed, int threads) {
    TrainConfig config = small_run("stones", 100);
    config.seed = seed;
    config.threads = threads;
    Trainer trainer = new_trainer(config);
    train(trainer, config, 3);
    return encode_model(trainer.model());
  };
  EXPECT_TRUE(weights(1, 1) == weights(1, 2));  // the learner has one thread in both
  EXPECT_TRUE(weights(1, 4) == weights(1, 4));  // and here two
  EXPECT_FALSE(weights(1, 2) == weights(2, 2));
}

TEST(Trainer, DropsTheSymmetriesThatSelfPlayContradictsAndRemembersThat) {
  const auto game = example_game("lopsided");
  ASSERT_EQ(game->info().symmetries, 4);
  TrainConfig config;
  config.game = "lopsided";
  config.game_fingerprint = game->fingerprint();
  config.net = "mlp:8";
  config.threads = 1;
  config.selfplay = {.games = 16, .simulations = 4, .cache_mb = 1};
  config.selfplay.positions =
      std::make_shared<States>(States{game->parse("WWWWWWWWWWWWWWWWWW1/BBBBBBBBBBBBBBBBBB1 b")});
  const std::atomic<bool> never = false;
  const Warnings said;
  Trainer trainer(config, {}, first_checkpoint(config));
  trainer.iterate(*make_source(config, {}, never), [](double) { return 0; }, never);
  EXPECT_NE(said.text().find("training uses 2 of the 4"), std::string::npos);

  TrainingBatch batch(game->info(), 200);
  Random random(1);
  trainer.window().draw(random, batch);
  std::set<std::string> first_ranks;
  for (const StateRef state : batch.positions.states) {
    const std::string text = game->text(state);
    first_ranks.insert(text.substr(text.find('/') + 1, 2));
  }
  EXPECT_TRUE(first_ranks.contains("BB") && first_ranks.contains("1B"));
  EXPECT_FALSE(first_ranks.contains("WW") || first_ranks.contains("1W"));

  const Trainer resumed(config, {}, decode_checkpoint(encode_checkpoint(trainer.checkpoint())));
  EXPECT_EQ(resumed.window().false_symmetries(), trainer.window().false_symmetries());
}

}  // namespace
}  // namespace stonezero
