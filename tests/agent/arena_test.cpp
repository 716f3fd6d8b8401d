#include "agent/arena.h"

#include "tests/support/support.h"

namespace stonezero {
namespace {

MatchResult match(const std::shared_ptr<const Game>& game, const std::string& first,
                  const std::string& second, int games, int64_t nodes, int threads = 2) {
  MatchConfig config;
  config.games = games;
  config.budget.nodes = nodes;
  config.threads = threads;
  return play_match(*game, load_bot(game, first), load_bot(game, second), config);
}

TEST_P(EveryGame, AlphaBetaCrushesRandom) {
  EXPECT_GE(match(game, "alphabeta", "random", 40, 2000).rating.score, 0.95);
}

TEST_P(EveryGame, ABotAgainstItselfScoresHalfInDistinctGames) {
  const MatchResult result = match(game, "alphabeta", "alphabeta", 100, 200);
  EXPECT_EQ(result.games(), 100);
  EXPECT_GE(result.distinct_games, 50);
  EXPECT_TRUE(result.rating.low < 0.5 && result.rating.high > 0.5) << result.rating.score;
}

TEST(Arena, RepeatedGamesAreCountedOnce) {
  const auto game = make_game("connect-four");
  const Bot bot = load_bot(game, source_path("tests/data/formats/v1/connect-four.safetensors"));
  MatchConfig config;
  config.games = 40;
  config.budget.nodes = 20;
  config.opening_moves = 0;
  const MatchResult result = play_match(*game, bot, bot, config);
  EXPECT_EQ(result.distinct_games, 1);
  EXPECT_EQ(result.wins, result.losses);
}

TEST(Arena, ANodeBudgetGivesOneResultOnAnyThreads) {
  const auto game = make_game("stones");
  const MatchResult one = match(game, "alphabeta", "alphabeta", 41, 500, 1);
  const MatchResult three = match(game, "alphabeta", "alphabeta", 41, 500, 3);
  EXPECT_EQ(one.games(), 41);
  EXPECT_EQ(std::tie(one.wins, one.draws), std::tie(three.wins, three.draws));
}

TEST(Arena, NobodyGainsRatingAtATinyTurnLimit) {
  const auto game = make_game("fal-dachai", {{"turn_limit", "2"}});
  const MatchResult result = match(game, "alphabeta", "random", 20, 1000);
  EXPECT_EQ(result.draws, 20);
  EXPECT_EQ(elo(result.rating.score), 0);
}

TEST(Rating, TheIntervalCoversTheTrueScoreWhenPairsAreCorrelated) {
  Random random(1);
  int covered = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::vector<PairScore> pairs(50);
    for (PairScore& pair : pairs) {
      const double chance = random.below(2) == 0 ? 0.6 : 1.0;  // the opening's
      for (; pair.games < 2; ++pair.games) pair.points += random.uniform() < chance ? 1 : 0;
    }
    const Rating rating = rate(pairs);
    covered += rating.low <= 0.8 && 0.8 <= rating.high ? 1 : 0;
  }
  EXPECT_NEAR(covered, 950, 25);
}

TEST(Rating, ACleanSweepHasAnIntervalButNoElo) {
  const Rating rating = rate(std::vector(10, PairScore{2, 2}));
  EXPECT_TRUE(rating.low > 0.8 && rating.low < 0.9 && rating.high == 1) << rating.low;
  EXPECT_FALSE(elo(rating.score));
  EXPECT_NEAR(elo(0.75).value_or(0), 190.85, 0.01);
}

}  // namespace
}  // namespace stonezero
