#include "selfplay/selfplay.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "core/thread_pool.h"
#include "selfplay/replay.h"
#include "selfplay/shard_file.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

template <class Net = HashEvaluator>
Shard play(const Game& game, const SelfPlayConfig& config, uint64_t seed = 1, int threads = 1,
           size_t cache_megabytes = 1, const Net& net = {}) {
  ThreadPool pool(threads);
  EvaluationCache cache(game.info(), cache_megabytes);
  const std::atomic<bool> never = false;
  return play_shard(game, config, seed,
                    {&pool, [&] { return std::make_unique<Net>(net); }, &cache, &never});
}

bool same(const Shard& a, const Shard& b) {
  return a.entries == b.entries &&
         std::ranges::equal(a.samples, b.samples, [](const Sample& x, const Sample& y) {
           return x.state == y.state && x.value.score == y.value.score && x.entries == y.entries;
         });
}

// One sample for each state, with all its policy on the last legal action: Connect Four's first is
// the centre, which no symmetry moves.
Shard shard_of(const Game& game, const States& states, float score) {
  Shard shard;
  for (const State state : states) {
    shard.samples.push_back({state, {score, 0}, static_cast<uint32_t>(shard.entries.size()), 1});
    shard.entries.push_back({game.legal_actions(state).back(), 100});
    shard.samples.back().action = game.legal_actions(state).back();
  }
  return shard;
}

TEST_P(AnyGame, AShardDependsOnTheSeedAloneNotOnThreadsOrTheCache) {
  const SelfPlayConfig config = {.games = 100, .simulations = 8, .setup_share = 0.5};
  const Shard shard = play(*game, config, 1, 1, 0);
  EXPECT_EQ(shard.stats.games, 100);
  EXPECT_EQ(shard.stats.cache_hits, 0);
  const Shard cached = play(*game, config, 1, 3, 4);
  EXPECT_GT(cached.stats.cache_hits, 0);
  EXPECT_EQ(cached.stats.simulations, shard.stats.simulations);
  EXPECT_TRUE(same(shard, cached));
  EXPECT_FALSE(same(shard, play(*game, config, 2)));
}

TEST_P(AnyGame, GamesVaryAndTheirTargetsAreDistributions) {
  const Shard shard = play(*game, {.games = 50, .simulations = 8, .draw_margin = 1});
  std::set<State> distinct;
  for (const Sample& sample : shard.samples) {
    distinct.insert(sample.state);
    ASSERT_NEAR(sample.value.win() + sample.value.draw + sample.value.loss(), 1, 1e-5);
    double total = 0;
    for (const PolicyEntry& entry : shard.policy(sample)) {
      ASSERT_EQ(game->first_illegal(only(sample.state), &entry.action), 1U);
      total += entry.weight / double{PolicyEntry::kCertain};
    }
    ASSERT_TRUE(total > 0.9 && total < 1.001) << total;
  }
  EXPECT_GT(distinct.size(), shard.samples.size() * 9 / 10);
}

TEST(SelfPlay, AShareOfTheGamesBeginFromTheStartPositions) {
  const auto game = make_game("stones");
  const States positions = {game->parse("8/8/B7/8/8/7W/8/8 w"),
                            game->parse("8/8/8/1B6/8/8/6W1/8 b")};
  const auto starts = [&](double share) {
    const Shard shard = play(*game, {.games = 200,
                                     .simulations = 1,
                                     .positions_share = share,
                                     .positions = std::make_shared<States>(positions)});
    std::array<int, 2> counts{};
    uint32_t first = 0;
    for (const GameEnd& end : shard.games) {
      for (const int i : {0, 1}) counts[i] += shard.samples[first].state == positions[i] ? 1 : 0;
      first = end.samples;
    }
    return counts;
  };
  const auto all = starts(1);
  EXPECT_EQ(all[0] + all[1], 200);
  EXPECT_NEAR(all[0], 100, 25);
  const auto some = starts(0.25);
  EXPECT_NEAR(some[0] + some[1], 50, 20);
}

TEST(SelfPlay, AFlatPolicyOverThousandsOfActionsIsStoredWhole) {
  const auto game = example_game("unruly");
  const Shard played =
      play<UniformEvaluator>(*game, {.games = 1, .simulations = 2, .opening_moves = 0});
  const Shard shard = decode_shard(encode_shard(*game, played)).shard;
  const Sample& first = shard.samples.front();
  ASSERT_GT(game->legal_actions(first.state).size(), 1000U);
  EXPECT_EQ(first.entries, game->legal_actions(first.state).size());
  EXPECT_GT(total_weight(shard.policy(first)), 0.95 * PolicyEntry::kCertain);
}

TEST(SelfPlay, AGameThatDoesNotEndIsAnError) {
  const auto game = example_game("unruly", {{"endless", "yes"}});
  try {
    play<UniformEvaluator>(*game, {.games = 1, .simulations = 1}, 1, 2);
    FAIL();
  } catch (const RunError& error) {
    EXPECT_NE(std::string(error.what()).find("turn limit"), std::string::npos) << error.what();
  }
}

bool wins_within(const Game& game, const State& state, Player player, int actions) {
  if (game.status(state).result == win_for(player)) return true;
  return actions > 0 && std::ranges::any_of(game.legal_actions(state), [&](Action action) {
           return wins_within(game, game.after(state, action), player, actions - 1);
         });
}

TEST(SelfPlay, StoredTargetsAgreeWithBruteForceThroughChainsForBothColours) {
  // Random set-ups with one turn to play, and no net to mislead the search.
  const auto game = make_game("fal-dachai", {{"turn_limit", "1"}});
  const Shard shard = play<UniformEvaluator>(
      *game, {.games = 3000, .simulations = 10000, .root_moves = 256, .setup_share = 1});
  std::array<int, 2> multi_take_wins{};
  for (const Sample& sample : shard.samples) {
    const int truth = brute_force(*game, sample.state);
    // Halving can drop a longer chain before it has seen the end.
    if (truth == 1 && !wins_within(*game, sample.state, game->status(sample.state).player, 4))
      continue;
    const Action best = std::ranges::max(shard.policy(sample), {}, &PolicyEntry::weight).action;
    ASSERT_NEAR(sample.value.score, truth, 1e-5) << game->text(sample.state);
    ASSERT_EQ(brute_force(*game, sample.state, best), truth) << game->text(sample.state);
    if (truth == 1 && !game->status(game->after(sample.state, best)).over()) {
      ++multi_take_wins[index(game->status(sample.state).player)];
    }
  }
  EXPECT_GE(std::ranges::min(multi_take_wins), 3);

  // Those were proofs. With too few simulations for one, a net's values must carry the win.
  for (const int simulations : {1, 2}) {
    const SelfPlayConfig config = {.games = 3000,
                                   .simulations = simulations,
                                   .root_moves = 1,
                                   .setup_share = 1,
                                   .value_lambda = 0};
    int unproven = 0;
    const Shard brief = play(*game, config, 1, 1, 1, PerfectEvaluator(*game));
    for (const Sample& sample : brief.samples) {
      if (brute_force(*game, sample.state) != 1) continue;
      const Player mover = game->status(sample.state).player;
      unproven += wins_within(*game, sample.state, mover, simulations) ? 0 : 1;
      ASSERT_NEAR(sample.value.score, 1, 1e-5) << game->text(sample.state);
    }
    EXPECT_GT(unproven, 0) << simulations;
  }
}

TEST(SelfPlay, WithLambda1EveryTargetIsTheResultForThatPositionsMover) {
  const auto game = make_game("fal-dachai");
  std::set<Result> seen;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const Shard shard = play(*game, {.games = 1, .simulations = 4, .value_lambda = 1}, seed);
    Result result = shard.stats.first_player_wins == 1 ? Result::kFirstWins : Result::kSecondWins;
    if (shard.stats.draws == 1) result = Result::kDraw;
    seen.insert(result);
    for (const Sample& sample : shard.samples) {
      ASSERT_EQ(sample.value.score, reward(result, game->status(sample.state).player));
    }
  }
  EXPECT_EQ(seen.size(), 3U);
}

TEST(SelfPlay, AGameCutOffByTheTurnLimitIsNoWin) {
  const auto game = make_game("fal-dachai", {{"turn_limit", "2"}});
  const Shard shard = play(*game, {.games = 100, .opening_moves = 0, .value_lambda = 1});
  EXPECT_EQ(shard.stats.draws, 100);
  for (const Sample& sample : shard.samples) ASSERT_EQ(sample.value.draw, 1);
}

TEST(SelfPlay, AShapedDrawFavoursTheSideAheadAndIsStillADraw) {
  const auto game = make_game("fal-dachai", {{"turn_limit", "1"}});
  const Shard shard =
      play(*game, {.games = 200, .setup_share = 1, .draw_margin = 0.5, .value_lambda = 1});
  EXPECT_GT(shard.stats.draws, 150);
  int lopsided = 0;
  for (const Sample& sample : shard.samples) {
    const float margin = game->margin(sample.state);
    if (sample.value.draw == 0 || std::abs(margin) < 0.4) continue;
    ++lopsided;
    ASSERT_GT(sample.value.score * margin, 0);
    ASSERT_GT(sample.value.draw, 0.5);
  }
  EXPECT_GT(lopsided, 5);
}

TEST(SelfPlay, AFailedThreadEndsTheOthersEveryTime) {
  const auto game = make_game("fal-dachai");
  ThreadPool pool(4);
  EvaluationCache cache(game->info(), 0);
  const std::atomic<bool> never = false;
  std::atomic<int> made = 0;
  const EvaluatorFactory faulty = [&] {
    if (++made % 3 == 0) throw RunError("a thread failed");
    return std::make_unique<UniformEvaluator>();
  };
  // Played to their ends, a hundred of these shards would outlast the test's time limit.
  for (int round = 0; round < 100; ++round) {
    EXPECT_THROW(
        play_shard(*game, {.games = 4000, .opening_moves = 0}, 1, {&pool, faulty, &cache, &never}),
        RunError);
  }
}

TEST_P(AnyGame, ADrawnSampleAndItsPolicyTurnTogether) {
  for (const State state : random_states(*game, 200)) {
    ReplayWindow window(*game);
    window.add(shard_of(*game, {state}, 0.5), {.samples = 10});
    TrainingBatch batch(info, 128);
    Random random(1);
    window.draw(random, batch);

    // Each image of the position, with the image of the position that its target leads to.
    std::map<std::pair<uint64_t, uint64_t>, State> images;
    for (int symmetry = 0; symmetry < info.symmetries; ++symmetry) {
      States pair = {state, game->after(state, game->legal_actions(state).back())};
      game->transform(pair, std::vector(2, static_cast<uint8_t>(symmetry)).data());
      const PositionBatch keys = described(*game, pair);
      images[{keys.keys[0], keys.keys[1]}] = pair[0];
    }
    std::set<std::pair<uint64_t, uint64_t>> drawn;
    for (size_t row = 0; row < batch.values.size(); ++row) {
      const std::span policy(&batch.policies[row * batch.positions.actions.stride],
                             batch.positions.actions.stride);
      ASSERT_EQ(std::accumulate(policy.begin(), policy.end(), 0.0F), 1);
      ASSERT_EQ(batch.values[row].score, 0.5);
      const Action target =
          batch.positions.actions[row][std::ranges::max_element(policy) - policy.begin()];
      const auto image = images.lower_bound({batch.positions.keys[row], 0});
      ASSERT_TRUE(image != images.end());
      const State next = game->after(image->second, target);
      const std::pair keys = {batch.positions.keys[row], described(*game, only(next)).keys[0]};
      ASSERT_TRUE(images.contains(keys));
      drawn.insert(keys);
    }
    ASSERT_EQ(drawn.size(), images.size());
  }
}

// White sees the board transposed, so the same cell has another number for each player.
TEST(ReplayWindow, ALosersTargetLeansToTheCellThatTheWinnerTookNext) {
  const auto game = example_game("hex", {{"size", "3"}});
  Shard shard;
  State state = game->initial_state();
  for (const char* move : {"a1", "c1", "a2", "b3", "a3"}) {
    const Action action = game->parse_move(state, move);
    shard.samples.push_back({state, {}, static_cast<uint32_t>(shard.entries.size()), 1, action});
    shard.entries.push_back({action, 100});
    state = game->after(state, action);
  }
  ASSERT_EQ(game->status(state).result, Result::kFirstWins);
  shard.end_game(Result::kFirstWins);
  ReplayWindow window(*game, /*false_symmetries=*/~1U);
  window.add(shard, {});
  TrainingBatch batch(game->info(), 100);
  Random random(1);
  window.draw(random, batch, 0.5);

  std::set<std::string> targets;
  for (size_t row = 0; row < batch.values.size(); ++row) {
    std::map<float, std::string> moves;  // by their share
    for (size_t i = row * batch.positions.actions.stride;
         const Action action : batch.positions.actions[row]) {
      const float share = batch.policies[i++];
      if (share > 0) moves[share] = game->move_text(batch.positions.states[row], action);
    }
    std::string text;
    for (const auto& [share, move] : moves) text += formatted("{} {:.2f} ", move, share);
    targets.insert(text);
  }
  EXPECT_EQ(targets, (std::set<std::string>{"a1 1.00 ", "a2 0.36 c1 0.64 ", "a2 1.00 ",
                                            "a3 0.45 b3 0.55 ", "a3 1.00 "}));
}

TEST(ReplayWindow, ALimitOnGamesCutsIntoTheOldestShard) {
  const auto game = make_game("stones");
  const auto two_games = [&] {  // of 10 samples and then 30
    Shard shard = shard_of(*game, random_states(*game, 40), 0);
    shard.games = {{10, Result::kDraw}, {40, Result::kDraw}};
    return shard;
  };
  ReplayWindow window(*game);
  const auto after = [&](WindowLimits limits) {
    window.add(two_games(), limits);
    return std::pair<int, int>(window.size(), window.shards().size());
  };
  EXPECT_EQ(after({.games = 3}), std::pair(40, 1));
  EXPECT_EQ(after({.games = 3}), std::pair(70, 2));
  EXPECT_EQ(after({.games = 4}), std::pair(80, 2));
  EXPECT_EQ(after({.games = 5}), std::pair(110, 3));
  EXPECT_EQ(after({.samples = 50, .games = 6}), std::pair(50, 2));
}

TEST(ReplayWindow, DrawsEvenlyFromTheNewestSamplesOnly) {
  const auto game = make_game("connect-four");
  ReplayWindow window(*game);
  for (int age = 9; age >= 0; --age) {
    window.add(shard_of(*game, random_states(*game, 100), static_cast<float>(age)),
               {.samples = 250});
    window.add({}, {.samples = 250});
  }
  EXPECT_EQ(window.size(), 250U);
  TrainingBatch batch(game->info(), 5000);
  Random random(1);
  window.draw(random, batch);
  std::map<float, int> by_age;
  for (const MoverValue& value : batch.values) ++by_age[value.score];
  EXPECT_EQ(by_age.size(), 3U);
  EXPECT_NEAR(by_age[0], 2000, 150);
  EXPECT_NEAR(by_age[2], 1000, 150);
}

// With a lambda of 1 and no margins, a value target is the result too.
TEST(ReplayWindow, GivesEachSampleItsOwnGamesResult) {
  const auto game = make_game("stones");
  ReplayWindow window(*game);
  window.add(play(*game, {.games = 20, .simulations = 2, .value_lambda = 1}), {});
  TrainingBatch batch(game->info(), 2000);
  batch.results.resize(2000);
  Random random(1);
  window.draw(random, batch);
  for (size_t row = 0; row < 2000; ++row) {
    ASSERT_EQ(batch.results[row].score, batch.values[row].score);
    ASSERT_EQ(batch.results[row].draw, batch.values[row].draw);
  }
}

}  // namespace
}  // namespace stonezero
