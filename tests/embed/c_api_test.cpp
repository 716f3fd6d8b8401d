#include <memory>
#include <set>
#include <thread>

#include "core/os/files.h"
#include "nn/model.h"
#include "tests/embed/c_api_fixture.h"

namespace stonezero {
namespace {

TEST_F(CApi, AModelsSearchTakesSettingsAndThreads) {
  const auto chance = [&] {
    std::array<double, 3> chances{};
    stonezero_bot_set_seed(bot, 1);
    EXPECT_NE(stonezero_bot_choose(bot, game, chances.data()), nullptr);
    return chances[0];
  };
  stonezero_bot_set_limits(bot, 300, 0);
  const double usual = chance();
  EXPECT_TRUE(failed(stonezero_bot_set_threads(bot, 0) == -1, "threads must be a whole number"));
  EXPECT_TRUE(failed(stonezero_bot_set_search(bot, "explore", 1) == -1, "exploration"));
  EXPECT_TRUE(failed(stonezero_bot_set_search(bot, nullptr, 1) == -1, "name is NULL"));
  EXPECT_EQ(chance(), usual);
  ASSERT_EQ(stonezero_bot_set_search(bot, "exploration", 20), 0);
  EXPECT_NE(chance(), usual);
  ASSERT_EQ(stonezero_bot_set_threads(bot, 4), 0);
  EXPECT_GE(whole_game().size(), 7U);
}

TEST_F(CApi, ABotSaysWhetherItKnowsChances) {
  open("fal-dachai");
  for (const auto& [model, known] :
       {std::pair("models/fal-dachai.safetensors", 1),
        std::pair("tests/data/formats/v1/fal-dachai.safetensors", 0)}) {
    bot_owner.reset(stonezero_bot_load(game, source_path(model).c_str()));
    bot = bot_owner.get();
    stonezero_bot_set_limits(bot, 100, 0);
    ASSERT_NE(stonezero_bot_choose(bot, game, nullptr), nullptr);
    const stonezero_analysis& found = *stonezero_bot_analysis(bot);
    EXPECT_EQ(found.has_chances, known);
    EXPECT_EQ(stonezero_bot_candidate(bot, 0)->has_chances, known);
    EXPECT_EQ(stonezero_bot_candidate(bot, 0)->score, found.score);
    EXPECT_NEAR(found.chances[1], known, 0.05);
  }
}

TEST_F(CApi, ShowsAndChangesAPosition) {
  ASSERT_EQ(stonezero_game_set_position(game, "7/7/7/7/OOO4/XXX4 x"), 0);
  EXPECT_EQ(stonezero_game_player(game), 0);
  ASSERT_EQ(stonezero_game_move_count(game), 7);
  ASSERT_EQ(stonezero_game_play(game, stonezero_game_move(game, 3)), 0);  // its own text
  EXPECT_STREQ(stonezero_game_position(game), "7/7/7/7/OOO4/XXXX3 o");
  EXPECT_EQ(stonezero_game_result(game), STONEZERO_FIRST_WINS);
  EXPECT_EQ(stonezero_game_move_count(game), 0);
  EXPECT_TRUE(failed(stonezero_bot_choose(bot, game, nullptr) == nullptr, "the game is over"));
}

TEST_F(CApi, ABotFromBytesOutlivesThemAndFindsAWin) {
  BotPointer other(nullptr, stonezero_bot_free);
  {
    const std::string bytes = read_file(path, 10 << 20);
    other.reset(stonezero_bot_from_bytes(game, bytes.data(), bytes.size()));
    EXPECT_TRUE(failed(stonezero_bot_from_bytes(game, bytes.data(), 100) == nullptr, "cut short"));
  }
  stonezero_game_set_position(game, "7/7/7/7/OOO4/XXX4 x");
  std::array<double, 3> chances{};
  EXPECT_STREQ(stonezero_bot_choose(other.get(), game, chances.data()), "4");
  EXPECT_EQ(chances, (std::array<double, 3>{1, 0, 0}));
}

TEST_F(CApi, SeedsRepeatAndVaryPlay) {
  ASSERT_EQ(stonezero_bot_set_level(bot, 3), 0);
  std::set<std::string> games;
  for (const uint64_t seed : {1, 2, 3, 1, 2, 3}) {
    stonezero_bot_set_seed(bot, seed);
    games.insert(whole_game());
  }
  EXPECT_EQ(games.size(), 3U);
}

TEST_F(CApi, AnotherThreadStopsAChoice) {
  ASSERT_EQ(stonezero_bot_set_limits(bot, 0, 3'600'000), 0);
  ASSERT_EQ(stonezero_bot_set_memory(bot, 4096), 0);
  std::atomic<bool> done = false;
  std::thread stopper([&] {
    for (; !done; std::this_thread::yield()) stonezero_bot_stop(bot);
  });
  EXPECT_NE(stonezero_bot_choose(bot, game, nullptr), nullptr);
  done = true;
  stopper.join();
}

TEST_F(CApi, BadInputNamesItsCauseAndChangesNothing) {
  const std::string before = stonezero_game_position(game);
  EXPECT_TRUE(failed(stonezero_game_new("shogi", nullptr) == nullptr, "unknown game"));
  EXPECT_TRUE(failed(stonezero_game_new("stones", "end") == nullptr, "KEY=VALUE"));
  EXPECT_TRUE(failed(stonezero_game_new(nullptr, nullptr) == nullptr, "name is NULL"));
  EXPECT_TRUE(failed(stonezero_game_play(game, "8") == -1, "'8'"));
  EXPECT_TRUE(failed(stonezero_game_play(nullptr, "1") == -1, "game is NULL"));
  EXPECT_TRUE(failed(stonezero_game_set_position(game, "7/7 x") == -1, "bad position"));
  EXPECT_TRUE(failed(stonezero_game_move(game, 7) == nullptr, "there are 7"));
  EXPECT_TRUE(failed(stonezero_bot_load(game, "nowhere") == nullptr, "nowhere"));
  EXPECT_TRUE(failed(stonezero_bot_set_level(bot, 0) == -1, "level must be"));
  EXPECT_TRUE(failed(stonezero_bot_set_limits(bot, 0, 0) == -1, "both 0"));
  EXPECT_TRUE(failed(stonezero_bot_set_memory(bot, 1) == -1, "megabytes must be"));
  EXPECT_EQ(stonezero_game_position(game), before);

  const GamePointer other(stonezero_game_new("stones", "end=at-once"), stonezero_game_free);
  EXPECT_TRUE(failed(stonezero_bot_load(other.get(), path.c_str()) == nullptr, "plays connect"));
  EXPECT_TRUE(failed(stonezero_bot_choose(bot, other.get(), nullptr) == nullptr, "another game"));
}

TEST_F(CApi, AGameFileIsPlayedByItsModelAndByMcts) {
  const auto tiny = example_game("tiny");
  const std::string model = encode_model(
      {tiny, std::make_shared<Net>(Net::random(NetShape::parse("mlp:8", tiny->info()), 1))});
  EXPECT_TRUE(
      failed(stonezero_bot_from_bytes(game, model.data(), model.size()) == nullptr, "plays tiny"));

  open(source_path("tests/data/games/tiny.cpp"));
  ASSERT_EQ(stonezero_game_set_position(game, "OO1/X2/1X1 x"), 0) << stonezero_error();
  for (stonezero_bot* each : {stonezero_bot_from_bytes(game, model.data(), model.size()),
                              stonezero_bot_built_in(game, "mcts")}) {
    bot_owner.reset(each);
    ASSERT_EQ(stonezero_bot_set_limits(each, 2000, 0), 0) << stonezero_error();
    EXPECT_STREQ(stonezero_bot_choose(each, game, nullptr), "c3");
  }
  EXPECT_TRUE(failed(stonezero_bot_built_in(game, "alphabeta") == nullptr, "use mcts"));
  EXPECT_TRUE(failed(stonezero_bot_built_in(game, "ugi:true") == nullptr, "no built-in bot"));
}

TEST_F(CApi, AGameFilesMistakesComeBackAsErrors) {
  example_game("tiny");  // for the tests' cache
  const TemporaryFolder folder;
  const std::string file = folder / "broken.cpp";
  EXPECT_TRUE(failed(stonezero_game_new(file.c_str(), nullptr) == nullptr, "broken.cpp"));
  write_file_atomically(file, "\nint main() { return x; }\n");
  EXPECT_TRUE(failed(stonezero_game_new(file.c_str(), nullptr) == nullptr, "broken.cpp:2"));
  const std::string tiny = source_path("tests/data/games/tiny.cpp");
  EXPECT_TRUE(failed(stonezero_game_new(tiny.c_str(), "size=4") == nullptr, "size"));
}

}  // namespace
}  // namespace stonezero
