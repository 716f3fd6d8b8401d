#include "agent/arena/arena.h"

#include "agent/arena/elo_fit.h"
#include "agent/bot_names.h"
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

Rating rate(const std::vector<PairScore>& pairs) {
  PairScores scores;
  for (const PairScore& pair : pairs) scores.add(pair);
  return scores.rating();
}

TEST_P(EveryGame, AlphaBetaCrushesRandom) {
  EXPECT_GE(match(game, "alphabeta", "random", 40, 2000).rating.score, 0.95);
}

TEST_P(EveryGame, ABotAgainstItselfScoresHalfInDistinctGames) {
  const MatchResult result = match(game, "alphabeta", "alphabeta", 100, 200);
  EXPECT_EQ(result.games(), 100);
  EXPECT_GE(result.distinct_games, 50);
  // Three standard errors, since one seed in twenty falls outside the interval itself.
  EXPECT_NEAR(result.rating.score, 0.5, 0.75 * (result.rating.high - result.rating.low));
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

TEST(Arena, RepeatedGamesAreNoEvidence) {
  const auto game = make_game("connect-four");
  const std::string model = source_path("tests/data/formats/v1/connect-four.safetensors");
  const Bot first = load_bot(game, model + "@nodes=400");
  const Bot second = load_bot(game, model + "@nodes=2");
  MatchConfig config;
  config.games = 60;
  config.opening_moves = 0;
  config.sprt = Sprt{-300, 0};
  const MatchResult result = play_match(*game, first, second, config);
  ASSERT_LE(result.distinct_games, 2);
  EXPECT_EQ(result.games(), 60);
  EXPECT_GT(result.rating.high - result.rating.low, 0.6);
  EXPECT_GT(result.seats[0].high - result.seats[0].low, 0.6);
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

TEST(Arena, AFailedOrStoppedMatchReturnsEveryTime) {
  const auto game = make_game("connect-four");
  const Bot bot = load_bot(game, "alphabeta");
  for (int round = 0; round < 100; ++round) {
    std::atomic<bool> stop = false;
    MatchConfig config;
    config.games = 2000;
    config.threads = 3;
    config.budget = {.nodes = 100, .stop = &stop};
    config.on_game = [&](const GameRecord& /*record*/) { stop = true; };
    EXPECT_LT(play_match(*game, bot, bot, config).games(), config.games);
    stop = false;
    config.on_game = [](const GameRecord& /*record*/) { throw RunError("the disk is full"); };
    EXPECT_THROW(play_match(*game, bot, bot, config), RunError);
  }
}

// Two games of an opening that favours one side, with this mean score and a third of them drawn.
PairScore random_pair(double score, Random& random) {
  PairScore pair = {0, 2};
  for (const double bias : {0.15, -0.15}) {
    const double draw = random.uniform();
    const double wins = score + bias - 0.15;
    pair.points += draw < wins ? 1 : 0;
    pair.points += draw >= wins && draw < wins + 0.3 ? 0.5 : 0;
  }
  return pair;
}

TEST(Sprt, EitherErrorHasAChanceOfAtMostAbout5Percent) {
  Random random(1);
  for (const Sprt test : {Sprt{0, 20}, Sprt{-100, 100}}) {
    for (const double truth : {test.elo0, test.elo1}) {
      int wrong = 0;
      for (int trial = 0; trial < 2000; ++trial) {
        PairScores scores;
        while (std::abs(scores.log_likelihood_ratio(test)) < Sprt::kBound) {
          scores.add(random_pair(expected_score(truth), random));
        }
        wrong += (scores.log_likelihood_ratio(test) > 0) == (truth == test.elo0) ? 1 : 0;
      }
      EXPECT_LT(wrong, 125) << truth;
      EXPECT_GT(wrong, 0) << truth;
    }
  }
}

TEST(EloFit, TheIntervalsCoverTheTrueRatings) {
  const std::vector<double> truth = {0, -100, -50, 30, 90};
  Random random(1);
  int covered = 0;
  for (int trial = 0; trial < 500; ++trial) {
    std::vector<Pairing> pairings;
    for (const auto& [first, second] : {std::pair(1, 0), {2, 1}, {3, 2}, {3, 0}, {4, 3}}) {
      PairScores scores;
      for (int pair = 0; pair < 40; ++pair) {
        scores.add(random_pair(expected_score(truth[first] - truth[second]), random));
      }
      pairings.push_back({first, second, scores.rating()});
    }
    const auto fitted = fit_elo(5, pairings);
    for (int i = 1; i < 5; ++i)
      covered += std::abs(fitted[i].elo - truth[i]) <= fitted[i].margin ? 1 : 0;
  }
  EXPECT_NEAR(covered, 1900, 50);
}

TEST(EloFit, ACleanSweepGivesAFiniteLeadAndAWideMargin) {
  const auto fitted = fit_elo(2, std::array{Pairing{1, 0, rate(std::vector(10, PairScore{2, 2}))}});
  EXPECT_TRUE(fitted[1].elo > 500 && fitted[1].elo < 2000 && fitted[1].margin > 500)
      << fitted[1].elo;
}

}  // namespace
}  // namespace stonezero
