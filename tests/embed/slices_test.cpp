#include "tests/embed/c_api_fixture.h"

namespace stonezero {
namespace {

std::string describe(const stonezero_bot* bot) {
  const stonezero_analysis& analysis = *stonezero_bot_analysis(bot);
  std::string text = formatted("{} {} {} {}", analysis.move, analysis.nodes, analysis.chances[0],
                               join(std::span(analysis.line, analysis.line_length), " "));
  for (int index = 0; index < analysis.candidate_count; ++index) {
    const stonezero_candidate& each = *stonezero_bot_candidate(bot, index);
    text += formatted("; {} {} {} {}", each.move, each.visits, each.prior, each.chances[0]);
  }
  return text;
}

// Returns the number of slices.
int think_to_the_end(stonezero_bot* bot) {
  int slices = 1;
  while (stonezero_bot_think(bot, 1) == 1) ++slices;
  return slices;
}

TEST_F(CApi, ASearchInSlicesIsTheSameAsAWholeOne) {
  const BotPointer mcts(stonezero_bot_built_in(game, "mcts"), stonezero_bot_free);
  for (stonezero_bot* each : {bot, mcts.get()}) {
    stonezero_bot_set_limits(each, 20'000, 0);
    stonezero_bot_set_seed(each, 1);
    ASSERT_NE(stonezero_bot_choose(each, game, nullptr), nullptr);
    const std::string whole = describe(each);
    stonezero_bot_set_seed(each, 1);
    ASSERT_EQ(stonezero_bot_start(each, game), 0);
    EXPECT_GT(think_to_the_end(each), 3);
    EXPECT_EQ(describe(each), whole);
    EXPECT_EQ(stonezero_bot_analysis(each)->nodes, 20'000);
    EXPECT_EQ(stonezero_bot_think(each, 1), 0);
    EXPECT_EQ(describe(each), whole);
  }
}

TEST_F(CApi, ALevelVariesItsPlayInSlicesAsItDoesWhole) {
  stonezero_bot_set_level(bot, 2);
  stonezero_bot_set_seed(bot, 5);
  const std::string whole = whole_game();
  stonezero_bot_set_seed(bot, 5);
  stonezero_game_set_position(game, nullptr);
  std::string moves;
  while (stonezero_bot_start(bot, game) == 0) {
    while (stonezero_bot_think(bot, 100'000) == 1) continue;
    moves += stonezero_bot_analysis(bot)->move;
    ASSERT_EQ(stonezero_game_play(game, stonezero_bot_analysis(bot)->move), 0);
  }
  EXPECT_EQ(moves, whole);
}

TEST_F(CApi, EveryKindOfBotEndsItsSlicesAtAStopOrItsTime) {
  for (const std::string kind : {"model", "mcts", "alphabeta", "random"}) {
    if (kind != "model") bot_owner.reset(stonezero_bot_built_in(game, kind.c_str()));
    bot = bot_owner.get();
    stonezero_bot_set_limits(bot, 0, 3'600'000);
    ASSERT_EQ(stonezero_bot_start(bot, game), 0);
    for (int slice = 0; slice < (kind == "random" ? 1 : 5); ++slice) {
      ASSERT_EQ(stonezero_bot_think(bot, 1), 1) << kind;
      EXPECT_NE(stonezero_game_path(game, stonezero_bot_analysis(bot)->move), nullptr);
    }
    stonezero_bot_stop(bot);
    EXPECT_LE(think_to_the_end(bot), 2) << kind;

    stonezero_bot_set_limits(bot, 0, 10);
    ASSERT_EQ(stonezero_bot_start(bot, game), 0);
    EXPECT_LE(think_to_the_end(bot), 11) << kind;
  }
}

TEST_F(CApi, AnAnalysisHasTheProofOfThePositionThatItBeganWith) {
  stonezero_game_set_position(game, "7/7/7/7/2OO3/2XX3 x");
  ASSERT_EQ(stonezero_bot_start(bot, game), 0);
  stonezero_game_set_position(game, nullptr);
  think_to_the_end(bot);
  const stonezero_analysis& analysis = *stonezero_bot_analysis(bot);
  EXPECT_EQ(analysis.proven, STONEZERO_FIRST_WINS);
  EXPECT_TRUE(*analysis.move == '2' || *analysis.move == '5') << analysis.move;
  const stonezero_candidate& best = *stonezero_bot_candidate(bot, 0);
  EXPECT_STREQ(best.move, analysis.move);
  EXPECT_EQ(std::pair(best.proven, best.chances[0]), std::pair(1, 1.0));
}

TEST_F(CApi, SlicesOutOfOrderAreRefused) {
  EXPECT_TRUE(failed(stonezero_bot_think(bot, 1) == -1, "stonezero_bot_start"));
  EXPECT_TRUE(failed(stonezero_bot_analysis(bot) == nullptr, "has not thought"));
  const std::vector<std::function<void()>> changes = {
      [&] { stonezero_bot_set_memory(bot, 8); }, [&] { stonezero_bot_set_seed(bot, 1); },
      [&] { stonezero_bot_set_search(bot, "exploration", 2); }};
  for (const auto& change : changes) {
    ASSERT_EQ(stonezero_bot_start(bot, game), 0);
    EXPECT_TRUE(failed(stonezero_bot_candidate(bot, 0) == nullptr, "has not thought"));
    EXPECT_TRUE(failed(stonezero_bot_think(bot, 0) == -1, "milliseconds must be from 1"));
    ASSERT_EQ(stonezero_bot_think(bot, 1), 1);
    EXPECT_TRUE(failed(stonezero_bot_candidate(bot, 9) == nullptr, "no candidate 9"));
    change();
    EXPECT_TRUE(failed(stonezero_bot_think(bot, 1) == -1, "no choice is under way"));
  }
}

}  // namespace
}  // namespace stonezero
