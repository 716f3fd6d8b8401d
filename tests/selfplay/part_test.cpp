#include "selfplay/part.h"

#include "nn/cpu/cpu_evaluator.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

Model random_model(const std::string& name, uint64_t seed) {
  const auto game = make_game(name);
  return {game,
          std::make_shared<Net>(Net::random(NetShape::parse("mlp:32-16", game->info()), seed))};
}

TEST(Part, HoweverAShardIsCutItsPartsJoinIntoIt) {
  SelfPlayConfig config = {.games = 12,
                           .simulations = 6,
                           .root_moves = 3,
                           .opening_moves = 4,
                           .setup_share = 0.5,
                           .draw_margin = 0.7,
                           .value_lambda = 0.6,
                           .prior_temperature = 1.5,
                           .value_range = 0.3,
                           .cache_mb = 1,
                           .positions_share = 0.4};
  PartPlayer player;  // one for every game and net, as on a worker that outlives its runs
  Random random(1);
  const std::atomic<bool> never = false;
  for (const std::string& name : built_in_names()) {
    for (const int version : {1, 2}) {
      const Model model = random_model(name, version);
      config.positions =
          version == 1 ? nullptr : std::make_shared<States>(random_states(*model.game, 5));
      const SelfPlayPlan plan = {model.game, config, 7};
      LocalSource source(plan, 2, cpu_evaluators);
      source.order({5, version, model.net}, never);
      const Shard whole = source.take(never).shard;

      Shard joined;
      for (int first = 0; first < config.games;) {
        const int games = random.between(1, config.games - first);
        const StoredShard part = decode_part(player.play(part_setup(plan), encode_model(model),
                                                         part_settings(plan, 5), first, games));
        joined = join_shards(std::array<const Shard*, 2>{&joined, &part.shard});
        first += games;
      }
      EXPECT_TRUE(encode_shard(*model.game, joined) == encode_shard(*model.game, whole)) << name;
      EXPECT_EQ(joined.stats.games, config.games);
      EXPECT_EQ(joined.stats.simulations, whole.stats.simulations);
    }
  }
}

TEST(Part, AWorkerSaysWhyItCannotPlayAGameFile) {
  const auto game = example_game("tiny");
  const SelfPlayPlan plan = {game, {.simulations = 2, .cache_mb = 0}, 1};
  const auto net = std::make_shared<Net>(NetShape::parse("mlp:8", game->info()));
  const auto play = [&](const std::string& setup) {
    return PartPlayer().play(setup, encode_model({game, net}), part_settings(plan, 0), 0, 1);
  };
  std::string setup = part_setup(plan);
  EXPECT_EQ(decode_part(play(setup)).game->id(), game->id());
  EXPECT_TRUE(refuses([&] { play(setup.substr(0, setup.find('\n')) + "\nanother system's"); },
                      "cannot load the compiled game tiny"));
}

TEST(Part, DamageIsRefused) {
  const Model model = random_model("stones", 1);
  const SelfPlayPlan plan = {model.game, {.simulations = 2, .cache_mb = 0}, 1};
  std::string part =
      PartPlayer().play(part_setup(plan), encode_model(model), part_settings(plan, 0), 0, 1);
  EXPECT_TRUE(refuses([&] { decode_part("x" + part); }, "statistics"));
  EXPECT_TRUE(refuses([&] { decode_part(""); }, "statistics"));
  part.back() ^= 1;
  EXPECT_TRUE(refuses([&] { decode_part(part); }, "checksum"));
}

}  // namespace
}  // namespace stonezero
