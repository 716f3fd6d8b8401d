#include "agent/bots/levels.h"

#include "agent/arena/arena.h"
#include "agent/bot_names.h"
#include "agent/bots/forced_win.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

Bot shipped(const std::shared_ptr<const Game>& game, const std::string& budget) {
  const auto path = source_path(formatted("models/{}.safetensors", game->info().name));
  return load_bot(game, formatted("{}@{}", path.string(), budget));
}

MatchConfig games(int count, int opening_moves = -1) {
  MatchConfig config;
  config.games = count;
  config.opening_moves = opening_moves;
  return config;
}

TEST(Levels, EachOfTheQuickOnesBeatsTheOneBelow) {
  const auto game = make_game("connect-four");
  for (int level = 2; level <= 4; ++level) {
    const MatchResult match =
        play_match(*game, shipped(game, formatted("level={}", level)),
                   shipped(game, formatted("level={}", level - 1)), games(300));
    EXPECT_GT(match.rating.low, 0.5) << level;
  }
}

TEST(Levels, ABotVariesItsPlayOnlyAtALevel) {
  const auto game = make_game("stones");
  const auto distinct = [&](const std::string& budget) {
    const Bot bot = shipped(game, budget);
    return play_match(*game, bot, bot, games(20, 0)).distinct_games;
  };
  EXPECT_EQ(distinct("nodes=200"), 1);
  EXPECT_GE(distinct("level=4"), 15);
}

TEST(Levels, AWrongBudgetAfterANameIsRefused) {
  const auto game = make_game("stones");
  for (const char* name : {"random@level=7", "random@nodes=0", "random@depth=3", "random@level="}) {
    EXPECT_TRUE(refuses([&] { load_bot(game, name); }, "a bot's own budget")) << name;
  }
  EXPECT_TRUE(refuses([&] { load_bot(game, "nobody@level=1"); }, "no such bot or file: nobody"));
}

TEST_P(EveryGame, AQuickWinIsTheShortestThereIs) {
  int found = 0;
  for (const State state : small_endings(*game, 100)) {
    const Player mover = game->status(state).player;
    const int distance = win_distance(*game, state, mover, 3);
    const auto win = quick_win(*game, state, 3);
    ASSERT_TRUE(distance > 1 || !win.empty());
    if (win.empty()) continue;
    ++found;
    ASSERT_EQ(std::ssize(win), distance) << game->text(state);
    ASSERT_EQ(win_distance(*game, game->after(state, win[0]), mover, 2), distance - 1);
  }
  EXPECT_GT(found, 0);
}

TEST(Levels, EveryLevelTakesAWinAtOnce) {
  for (const char* name : {"stones", "fal-dachai", "connect-four"}) {
    const auto game = make_game(name);
    const States states = late_positions(*game, 80);
    for (int level = 1; level <= kLevels; ++level) {
      const auto agent = shipped(game, formatted("level={}", level)).make_agent();
      int wins = 0;
      for (const State state : states) {
        const Player mover = game->status(state).player;
        if (win_distance(*game, state, mover, 1) > 1) continue;
        ++wins;
        const State next = game->after(state, agent->think(state, {}).best());
        ASSERT_EQ(game->status(next).result, win_for(mover)) << game->text(state);
      }
      EXPECT_GE(wins, 10) << name;
    }
  }
}

}  // namespace
}  // namespace stonezero
