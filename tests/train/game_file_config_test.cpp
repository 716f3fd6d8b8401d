// Configs that name a game file, and the stored ones that must not.
#include "core/os/files.h"
#include "nn/model.h"
#include "tests/support/support.h"
#include "train/config/config.h"
#include "train/config/game_profile.h"
#include "train/config/sized_config.h"
#include "train/loop/placement.h"
#include "train/loop/window_size.h"

namespace stonezero {
namespace {

namespace fs = std::filesystem;

TrainConfig parse_config(const std::string& yaml, const std::string& file_name,
                         const std::vector<Override>& overrides) {
  return resolve_config(parse_config_file(yaml, file_name), overrides);
}

TEST(GameFileConfig, AFileIsFoundFromItsConfigWhichGetsSizedDefaults) {
  const auto game = example_game("hex", {{"size", "7"}});
  const TemporaryFolder folder;
  const fs::path file = relative(source_path("examples/games/hex.cpp"), folder / "");
  write_file_atomically(folder / "mine.yaml",
                        "game: " + file.string() + "\nrules: {size: 7}\nlearner: {window: 77}\n");
  const TrainConfig config = load_config(folder / "mine.yaml", {{"seed", "5", "--seed"}});
  EXPECT_EQ(game_of(config)->id(), game->id());
  EXPECT_EQ(config.window, 77);
  EXPECT_EQ(config.seed, 5);
  const int games = sized_config(*game, GameProfile(*game)).selfplay.games;
  EXPECT_EQ(config.selfplay.games, games * scale_for_cores(cores_used(config), kUsualCores));
  EXPECT_NE(games, TrainConfig().selfplay.games);

  const std::string stored = config_text(config);
  EXPECT_NE(stored.find("\ngame: hex\ngame_fingerprint: "), std::string::npos);
  EXPECT_EQ(stored.find(".cpp"), std::string::npos);
  EXPECT_EQ(config_text(parse_config(stored, "stored", {})), stored);
  EXPECT_EQ(game_of(parse_config(stored, "stored", {{"rules.size", "19", "--rule"}}))->id(),
            example_game("hex", {{"size", "19"}})->id());
  EXPECT_TRUE(refuses([&] { parse_config(stored, "", {{"rules.size", "20", "--rule"}}); },
                      "--rule: rule size must be"));
  EXPECT_TRUE(refuses([&] { parse_config(stored, "", {{"game_fingerprint", "0", "--set"}}); },
                      "cannot be set"));
}

TEST(GameFileConfig, OnlyANarrowDiceGameWithRivalsBeginsSomeGamesAnywhere) {
  const auto share = [](const char* name) {
    const auto game = make_game(name);
    return sized_config(*game, GameProfile(*game)).selfplay.setup_share;
  };
  EXPECT_EQ(share("pig"), 0.25);
  for (const char* name : {"2048", "backgammon", "tic-tac-toe"}) EXPECT_EQ(share(name), 0) << name;
}

TEST(GameFileConfig, TheDefaultsKeepTheLargestGamesWithinAFewHundredMegabytes) {
  for (const auto& game : {example_game("hex", {{"size", "19"}}), example_game("unruly")}) {
    const TrainConfig config = sized_config(*game, GameProfile(*game), "mlp:256-64");
    const auto window = static_cast<double>(WindowSize(config, *game).most_samples());
    const GameProfile profile(*game);
    EXPECT_GT(profile.sample_bytes, game->info().state_bytes + (profile.legal * 3));
    const double samples = window + (3 * profile.length * config.selfplay.games);
    EXPECT_LT(samples * profile.sample_bytes, 800e6) << game->info().name;
    EXPECT_GE(config.selfplay.games, 64) << game->info().name;
  }
}

TEST(GameFileConfig, TheFamilyFollowsTheGameAndTheOtherDefaultsFollowTheFamily) {
  const auto resolved = [](const char* file, std::vector<Override> overrides) {
    overrides.push_back({"game", source_path("examples/games") / file, "GAME"});
    overrides.insert(overrides.begin(), {"minutes", "2", "--minutes"});
    overrides.push_back({"threads", "1", "--set"});
    const TrainConfig config = parse_config("seed: 1", "none", overrides);
    return formatted("{} {} {}", config.net.substr(0, config.net.find(':')), config.batch_size,
                     config.owner_weight);
  };
  EXPECT_EQ(resolved("hex.cpp", {}), "cell 64 1");
  EXPECT_EQ(resolved("hex.cpp", {{"net", "mlp:64", "--set"}}), "mlp 512 1");
  EXPECT_EQ(resolved("go.cpp", {{"minutes", "10", "--minutes"}}), "cell 128 6");
  EXPECT_EQ(resolved("othello.cpp", {}), "mlp 512 1");
  EXPECT_EQ(resolved("breakthrough.cpp", {}), "cell 64 6");
  EXPECT_EQ(resolved("hex.cpp", {{"rules.size", "5", "--rule"}}), "mlp 512 1");
  EXPECT_EQ(resolved("othello.cpp", {{"net", "Cell:1x32", "--set"}}), "cell 64 6");

  const TemporaryFolder folder;
  const auto hex = example_game("hex");
  const auto mlp = std::make_shared<Net>(NetShape::parse("mlp:8", hex->info()));
  save_model({hex, mlp}, folder / "mlp.safetensors");
  EXPECT_EQ(resolved("hex.cpp", {{"start_from", folder / "mlp.safetensors", "--from"}}),
            "auto 512 1");
}

TEST(GameFileConfig, TheMemoryCheckFollowsTheRuleOptions) {
  const auto check = [](const std::string& size) {
    const GameId id = example_game("hex", {{"size", size}})->id();
    TrainConfig config;
    config.net = "mlp:256-64";
    config.game = id.name;
    config.rules = id.rules;
    config.game_fingerprint = id.fingerprint;
    config.selfplay.games = 100'000;
    check_memory(config, {});
  };
  EXPECT_NO_THROW(check("3"));
  EXPECT_TRUE(refuses([&] { check("19"); }, "too many for one shard"));
}

TEST(GameFileConfig, ARunsOwnConfigCompilesNothing) {
  const auto game = example_game("tiny");
  const std::string names_file =
      "game: " + source_path("tests/data/games/tiny.cpp").string() + "\n";
  for (const char* sign : {"metrics.jsonl", "checkpoints", "model.safetensors"}) {
    const TemporaryFolder folder;
    fs::create_directory(folder / "run");
    write_file_atomically(folder / "run/config.yaml", names_file);
    EXPECT_EQ(load_config(folder / "run/config.yaml", {}).game, "tiny");  // no run's yet

    write_file_atomically(folder / "run" / sign, "");
    fs::create_symlink(folder / "run/config.yaml", folder / "link.yaml");
    for (const char* path : {"run/config.yaml", "link.yaml"}) {
      EXPECT_TRUE(refuses([&] { load_config(folder / path, {}); }, "--game FILE")) << sign << path;
    }
  }
  const TemporaryFolder folder;
  write_file_atomically(folder / "copy.yaml",
                        names_file + "game_fingerprint: " + game->fingerprint());
  EXPECT_TRUE(refuses([&] { load_config(folder / "copy.yaml", {}); }, "never compiles"));
  EXPECT_TRUE(refuses([&] { parse_config(names_file, "text", {}); }, "unknown game"));
}

}  // namespace
}  // namespace stonezero
