#include "selfplay/source.h"

#include <thread>

#include "nn/cpu/cpu_evaluator.h"
#include "selfplay/shard_file.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

TEST(LocalSource, ShardsInFlightTogetherAreThoseThatEachNetPlaysAlone) {
  const auto game = make_game("connect-four");
  const NetShape shape = NetShape::parse("mlp:16", game->info());
  // Without random openings, both nets meet the same positions in the one cache.
  const SelfPlayPlan plan = {game, {.games = 150, .opening_moves = 0, .cache_mb = 4}, 3};
  const std::atomic<bool> never = false;
  for (const int threads : {1, 5}) {
    LocalSource source(plan, threads, cpu_evaluators);
    std::vector<std::shared_ptr<const Net>> nets;
    const auto order = [&] {
      const int number = static_cast<int>(nets.size());
      nets.push_back(std::make_shared<Net>(Net::random(shape, number)));
      source.order({number, number, nets.back()}, never);
    };
    order();
    for (int number = 0; number < 4; ++number) {
      order();
      ThreadPool pool(1);
      EvaluationCache none(game->info(), 0);
      const Shard alone = play_shard(*game, plan.config, plan.shard_seed(number),
                                     {&pool, cpu_evaluators(nets[number]), &none, &never});
      EXPECT_TRUE(encode_shard(*game, source.take(never).shard) == encode_shard(*game, alone))
          << threads << " threads, " << number;
    }
  }
}

// Counts the threads that are inside it at once.
class CrowdEvaluator final : public Evaluator {
 public:
  struct Counts {
    std::atomic<int> inside = 0;
    std::atomic<int> most = 0;
    std::atomic<bool> held = false;  // keeps them inside
  };

  explicit CrowdEvaluator(Counts& counts) : counts_(&counts) {}

  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override {
    const int inside = ++counts_->inside;
    if (inside > counts_->most) counts_->most = inside;
    std::this_thread::yield();
    counts_->held.wait(true);
    UniformEvaluator().evaluate(batch, rows, out);
    --counts_->inside;
  }

 private:
  Counts* counts_;
};

LocalSource::Loader crowd_loader(CrowdEvaluator::Counts& counts) {
  return [&counts](const auto& /*net*/) { return copies_of(CrowdEvaluator(counts)); };
}

std::shared_ptr<const Net> any_net(const Game& game) {
  return std::make_shared<Net>(NetShape::parse("mlp:8", game.info()));
}

TEST(LocalSource, ThreadsThatAShardCannotUseGoOnToTheNext) {
  const auto game = make_game("connect-four");
  CrowdEvaluator::Counts counts;
  counts.held = true;
  LocalSource source({game, {.games = 1, .cache_mb = 0}, 1}, 4, crowd_loader(counts));
  const std::atomic<bool> never = false;
  for (int number = 0; number < 2; ++number) source.order({number, 0, any_net(*game)}, never);
  for (int waits = 0; waits < 10'000 && counts.inside < 2; ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  EXPECT_EQ(counts.inside, 2);
  counts.held = false;
  counts.held.notify_all();
}

TEST(LocalSource, SparedCoresStayFree) {
  const auto game = make_game("connect-four");
  CrowdEvaluator::Counts counts;
  LocalSource source({game, {.games = 100, .cache_mb = 0}, 1}, 6, crowd_loader(counts));
  const std::atomic<bool> never = false;
  const SparedCores spared(source, 5);
  source.order({0, 0, any_net(*game)}, never);
  EXPECT_EQ(source.take(never).shard.stats.games, 100);
  EXPECT_EQ(counts.most, 1);
}

TEST(LocalSource, AStopEndsAShardThatNoThreadIsPlaying) {
  const auto game = make_game("fal-dachai");
  LocalSource source({game, {.games = 4000, .cache_mb = 0}, 1}, 2, cpu_evaluators);
  const SparedCores spared(source, 2);
  source.order({0, 0, any_net(*game)}, false);
  EXPECT_EQ(source.take(true).shard.stats.games, 0);
}

}  // namespace
}  // namespace stonezero
