// Matches and records of games with dice and any seats.
#include <nlohmann/json.hpp>
#include <set>

#include "agent/arena/arena.h"
#include "agent/bots/built_in.h"
#include "search/solver/expectimax.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

// In Pig, it rolls until so much is at stake.
MatchPolicy holding_at(const Game& pig, int stake) {
  return [&pig, stake](StateSpan states, std::span<const uint64_t> /*seeds*/) {
    std::vector<Answer> answers;
    for (const StateRef state : states) {
      const std::vector<Action> legal = pig.legal_actions(state);
      answers.emplace_back(pig.view(state).counters[1].values[0] < stake ? legal.front()
                                                                         : legal.back());
    }
    return answers;
  };
}

std::vector<std::string> rolls_of(const Game& game, const GameRecord& record, Player seat) {
  std::vector<std::string> rolls;
  State state = record.start;
  for (const Action action : record.actions) {
    if (game.status(state) == Status{seat, Result::kNone, true})
      rolls.push_back(game.move_text(state, action));
    state = game.after(state, action);
  }
  return rolls;
}

TEST(DiceMatch, EachSeatRollsAlikeThroughAPairWhateverIsPlayed) {
  const auto pig = make_game("pig", {{"players", "3"}});
  std::vector<GameRecord> records;
  MatchConfig config;
  config.games = 6;
  config.on_game = [&](const GameRecord& record) { records.push_back(record); };
  play_batch_match(*pig, {holding_at(*pig, 8), holding_at(*pig, 20)}, config);
  for (int seat = 0; seat < 3; ++seat) {
    const auto first_rolls = [&](int number) {
      std::vector<std::string> rolls = rolls_of(*pig, records[number], nth_player(seat));
      rolls.resize(12);
      return join(rolls, " ");
    };
    EXPECT_EQ(first_rolls(0), first_rolls(1));
    EXPECT_EQ(first_rolls(0), first_rolls(2));
    EXPECT_NE(first_rolls(0), first_rolls(3));
  }
  EXPECT_NE(records[0].actions, records[1].actions);
}

TEST(DiceMatch, TheIntervalCoversTheTrueScore) {
  const auto pig = make_game("pig", {{"goal", "8"}, {"players", "3"}});
  const auto match = [&](int games, uint64_t seed) {
    MatchConfig config;
    config.games = games;
    config.seed = seed;
    return play_batch_match(*pig, {holding_at(*pig, 8), holding_at(*pig, 2)}, config).rating;
  };
  const double truth = match(30'000, 0).score;
  int covered = 0;
  for (int seed = 1; seed <= 300; ++seed) {
    const Rating rating = match(90, seed);
    covered += rating.low <= truth && truth <= rating.high ? 1 : 0;
  }
  EXPECT_GT(truth, 0.4);
  EXPECT_GE(covered, 279);
  EXPECT_LE(covered, 297);
}

TEST(DiceMatch, ABotTakesEachSeatInTurnAndItsRecordsOpen) {
  auto game = example_game("bids");
  Bot strong = with_budget(built_in_bot(game, "mcts"), {.nodes = 200});
  strong.name = "strong";
  std::set<std::string> results;
  int number = 0;
  MatchConfig config;
  config.games = 150;
  config.on_game = [&](const GameRecord& record) {
    std::vector<std::string> names(3, "random");
    names[number++ % 3] = "strong";
    EXPECT_EQ(record.players, names);
    const auto line = nlohmann::json::parse(record_line(*game, record));
    EXPECT_EQ(replay_record(line, [&](const GameId& /*id*/) { return game; }).record.actions,
              record.actions);
    results.insert(line.at("result").get<std::string>());
  };
  const MatchResult match = play_match(*game, strong, built_in_bot(game, "random"), config);
  EXPECT_GT(match.rating.low, 1.0 / 3);
  EXPECT_NEAR(match.seats[0].score + match.seats[1].score + match.seats[2].score, 1, 1e-9);
  EXPECT_TRUE(results.contains("p3win") && results.contains("p1p2win")) << join(results, " ");
}

TEST(DiceMatch, AnEqualShareIsNoEloAndASoloGameGivesItsMeanPayoff) {
  EXPECT_NEAR(head_to_head({.score = 0.25}, 4).score, 0.5, 1e-12);
  const MeanPayoff two = MeanPayoff::of(std::array{1.0, 3.0});
  EXPECT_NEAR(two.high - two.mean, 12.71, 0.02);

  const auto game = example_game("bids", {{"players", "1"}});
  const Bot bot = with_budget(built_in_bot(game, "mcts"), {.nodes = 2000});
  MatchConfig config;
  config.games = 200;
  const MatchResult match = play_match(*game, bot, built_in_bot(game, "random"), config);
  const double best = Expectimax(*game, {}).solve(game->initial_state()).payoffs[0];
  EXPECT_EQ(match.games(), 200);
  EXPECT_NEAR(match.payoffs[0].mean, best, 2);
  EXPECT_LT(match.payoffs[1].high, best - 10);
  EXPECT_GT(match.wins, 4 * match.losses);
}

}  // namespace
}  // namespace stonezero
