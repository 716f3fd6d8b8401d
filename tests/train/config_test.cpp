#include "train/config/config.h"

#include "core/os/files.h"
#include "core/os/machine.h"
#include "tests/support/support.h"
#include "train/config/sized_config.h"

namespace stonezero {
namespace {

TrainConfig parse(const std::string& yaml, const std::vector<Override>& overrides = {}) {
  return resolve_config(parse_config_file(yaml, "run.yaml"), overrides);
}

TEST(Config, EveryGameHasADefaultRun) {
  for (const std::string& name : built_in_names()) {
    EXPECT_EQ(load_config(source_path("configs/" + name + ".yaml"), {}).game, name);
  }
}

TEST(Config, AnAutoNetGrowsWithTheBudgetAndSuitsTheBoard) {
  const auto net = [](const std::string& yaml) { return parse(yaml).net; };
  EXPECT_EQ(net("game: stones\nminutes: 2\nthreads: 1"), "mlp:256-64");
  EXPECT_EQ(net("game: stones\nnet: Auto\nminutes: 10\nthreads: 1"), "mlp:256-64+pairs64");
  EXPECT_EQ(net("game: connect-four\nminutes: 10\nthreads: 1"), "mlp:256-64+lines64");
  EXPECT_EQ(net("game: fal-dachai\nminutes: 80\nthreads: 1"), "mlp:512-128+pairs128");
  EXPECT_EQ(net(formatted("game: stones\nminutes: {}\nthreads: 1024", 7.0 / usable_cores())),
            "mlp:256-64");
  EXPECT_EQ(net("game: stones\niterations: 2\nthreads: 64"), "mlp:256-64");
  EXPECT_EQ(net("game: stones\niterations: 5000\nthreads: 1"), "mlp:512-128+pairs128");
}

TEST(Config, GamesAndBatchesGrowWithTheCoresOnce) {
  EXPECT_EQ(scale_for_cores(2, 4), 1);
  EXPECT_EQ(scale_for_cores(19, 4), 4);
  EXPECT_EQ(scale_for_cores(1024, 4), 16);
  EXPECT_EQ(scale_for_cores(64, 0), 1);
  if (usable_cores() < 2) GTEST_SKIP() << "it needs two cores";
  const std::string yaml =
      "game: stones\nthreads: 2\nsized_for_cores: 1\nselfplay: {games: 100}\n"
      "learner: {batch_size: 40000}";
  const TrainConfig config = parse(yaml);
  EXPECT_EQ(config.selfplay.games, 200);
  EXPECT_EQ(config.batch_size, 65'536);
  EXPECT_EQ(config_text(parse(config_text(config))), config_text(config));
  EXPECT_EQ(parse(yaml, {{"selfplay.games", "100", "--set"}}).selfplay.games, 100);
  EXPECT_EQ(parse(yaml, {{"threads", "1", "--threads"}}).selfplay.games, 100);
}

TEST(Config, OverridesWinAndTheResolvedTextReadsBack) {
  const TrainConfig config =
      parse("game: Fal-Dachai\nnet: mlp:64x2\nrules: {take: orthogonal}\nlearner:\n  window: 5\n",
            {{"learner.window", "100_000", "--set"},
             {"learner.learning_rate", "1e-3", "--set"},
             {"rules.turn_limit", "30", "--rule"},
             {"seed", "999999999999999", "--seed"}});
  EXPECT_EQ(config.game, "fal-dachai");
  EXPECT_EQ(config.net, "mlp:64-64");
  EXPECT_EQ(rules_text(config.rules),
            "chain=optional hand=3 home=3 move=own take=orthogonal turn_limit=30");
  EXPECT_EQ(config.window, 100'000);
  EXPECT_EQ(config.learning_rate, 0.001);
  EXPECT_EQ(config.seed, 999'999'999'999'999);
  EXPECT_EQ(config_text(parse(config_text(config))), config_text(config));
}

TEST(Config, FilesAsEditorsSaveThemReadTheSame) {
  const std::string clean = "game: stones\nselfplay:\n  games: 64\n";
  std::string utf16 = "\xFF\xFE";
  for (const char letter : clean) utf16 += {letter, '\0'};
  for (const std::string& text :
       {"\xEF\xBB\xBF" + clean, join(split(clean, '\n'), "\r\n"), utf16, "---\n" + clean + "---\n",
        clean + "rules:\nlearner:  # nothing yet\n"}) {
    EXPECT_EQ(config_text(parse(text)), config_text(parse(clean)));
  }
}

TEST(Config, RefusalsNameTheFileTheLineAndTheKey) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"selfplay:\n  simulatons: 8",
       "run.yaml:3: unknown key 'selfplay.simulatons' (did you mean 'selfplay.simulations'?)"},
      {"seed: 1\nseed: 2", "run.yaml:3: key 'seed' is repeated from line 2"},
      {"minutes: soon", "run.yaml:2: minutes must be a number"},
      {"minutes: 0,5", "run.yaml:2: minutes must be a number"},
      {"minutes: .nan", "run.yaml:2: minutes must be a number"},
      {"minutes:", "run.yaml:2: minutes needs one value"},
      {"minutes: [1, 2]", "run.yaml:2: minutes needs one value"},
      {"threads: 1.5", "run.yaml:2: threads must be a whole number from 0 to 1024"},
      {"selfplay: {games: 0}", "run.yaml:2: selfplay.games must be a whole number from 1"},
      {"selfplay: 3", "run.yaml:2: selfplay holds keys"},
      {"rules:\n  end: never", "run.yaml:3: rule end must be"},
      {"net: mlp:7", "run.yaml:2: bad net"},
      {"format_version: 2", "newer StoneZero"},
      {"seed: [1", "not valid YAML"},
      {"selfplay:\n\tgames: 1\n\tsimulations: 1", "not tabs"},
      {"seed:\xC2\xA0"
       "1\nthreads: 1",
       "non-breaking spaces"},
      {"---\ngame: stones", "one YAML mapping"}};
  for (const auto& test : cases) {
    EXPECT_TRUE(refuses([&] { parse("game: stones\n" + test.first); }, test.second));
  }
  EXPECT_TRUE(refuses([] { parse(""); }, "one YAML mapping"));
  EXPECT_TRUE(
      refuses([] { parse("{game: stones}\n,"); }, "run.yaml: not valid YAML: a stray comma"));
  EXPECT_TRUE(refuses([] { parse("seed: 1"); }, "'game' is missing"));
  EXPECT_TRUE(refuses([] { parse("game: shogi"); }, "run.yaml:1: unknown game"));
  EXPECT_TRUE(refuses([] { parse("game: stones", {{"x", "1", "--set"}}); }, "--set: unknown key"));
}

TEST(Config, AVersion1RunFolderOpens) {
  const auto path = source_path("tests/data/formats/v1/run/config.yaml");
  const std::string resolved = config_text(load_config(path, {}));
  const std::string stored = read_file(path, 10'000);
  for (const std::string_view line : split(stored, '\n')) {
    EXPECT_NE(resolved.find(formatted("{}\n", line)), std::string::npos) << line;
  }
}

TEST(Config, AStoredConfigStatesEveryKey) {
  const std::string stored = config_text(parse("game: stones\nnet: mlp:256-64"));
  EXPECT_EQ(stored,
            "format_version: 1\ngame: stones\nnet: mlp:256-64\nseed: 1\nminutes: 5\niterations: 0\n"
            "threads: 0\nselfplay:\n  games: 2048\n  simulations: 32\n  root_moves: 8\n"
            "  opening_moves: 10\n  setup_share: 0\n  draw_margin: 0\n  value_lambda: 0.9\n"
            "  prior_temperature: 1\n  value_range: 1e-08\n  cache_mb: 64\n  positions_share: 1\n"
            "learner:\n"
            "  batch_size: 1024\n  learning_rate: 0.004\n  weight_decay: 0.05\n  value_weight: 1\n"
            "  owner_weight: 1\n  block_share: 0\n"
            "  reuse: 2\n  window: 0\ncluster:\n  staleness: 1\nrating:\n  games: 400\n"
            "  every: 0\nbaseline:\n  games: 200\n  movetime: 10\nkeep:\n  models: false\n"
            "  shards: false\nrules:\n  end: on-turn\n");
}

}  // namespace
}  // namespace stonezero
