#include "env/batch/batch_env.h"

#include <algorithm>

#include "tests/support/support.h"

namespace stonezero {
namespace {

struct Driver {
  Driver(const std::shared_ptr<const Game>& game, int games, uint64_t seed, int threads)
      : env(game, games, seed, threads), arrays(game->info(), games), actions(games) {
    env.reset(arrays.output());
  }
  void step() {
    env.random_actions(actions);
    env.step(actions, arrays.output());
  }
  States states() const { return States(env.states()); }

  BatchEnv env;
  StepArrays arrays;
  std::vector<Action> actions;
};

bool row_shows(const Game& game, const std::vector<uint8_t>& planes, size_t row,
               const State& state) {
  std::vector<uint8_t> expected(game.info().observation_size());
  game.observe(only(state), expected.data());
  return std::equal(expected.begin(), expected.end(), &planes[row * expected.size()]);
}

TEST_P(AnyGame, ABatchEqualsSingleGamesThroughResets) {
  Driver batch(game, 300, 7, 2);
  States singles = batch.states();
  int endings = 0;
  for (int step = 0; step < 250; ++step) {
    batch.step();
    for (size_t row = 0; row < singles.size(); ++row) {
      const Player mover = game->status(singles[row]).player;
      singles.set(row, game->after(singles[row], batch.actions[row]));
      const Status status = game->status(singles[row]);
      ASSERT_EQ(batch.arrays.terminated[row] == 1, status.over());
      ASSERT_EQ(batch.arrays.reward[row], reward(status.result, mover));
      if (status.over()) {
        ASSERT_TRUE(row_shows(*game, batch.arrays.final_observation, row, singles[row]));
        singles.set(row, game->initial_state());
        ++endings;
      }
      ASSERT_TRUE(row_shows(*game, batch.arrays.observation, row, singles[row]));
      ASSERT_EQ(batch.arrays.player[row], index(game->status(singles[row]).player));
    }
  }
  EXPECT_GE(endings, 300);
}

// Whether a step takes `action` once `last` has been played at `before`. The environment plays
// `last` itself, so the answer comes from what its own step kept.
bool step_accepts(Driver& one, const Game& game, const State& before, Action last, Action action) {
  const State start = game.initial_state();
  const Random random;
  one.env.restore(only(before), only(start), {&random, 1});
  one.env.step({&last, 1}, one.arrays.output());
  try {
    one.env.step({&action, 1}, one.arrays.output());
    return true;
  } catch (const InputError&) {
    return false;
  }
}

TEST_P(AnyGame, TheMaskIsExactlyWhatAStepAccepts) {
  constexpr int kWanted = 5;
  const bool has_chains = info.name == "fal-dachai" || info.name == "assorted";
  Driver one(game, 1, 3, 1);
  Driver probe(game, 1, 0, 1);
  int chains = 0;
  int restarts = 0;
  for (int step = 0; step < 1500; ++step) {
    const State before = one.env.states()[0];
    one.step();
    const State state = one.env.states()[0];
    const bool restarted = one.arrays.terminated[0] == 1;
    const bool in_chain = !restarted && game->status(state).player == game->status(before).player;
    // Exceptions are slow, so only these positions have every refusal tried.
    const bool thorough = (in_chain && ++chains <= kWanted) || (restarted && ++restarts <= kWanted);
    std::vector<Action> marked;
    for (int number = 0; number < info.actions + 2; ++number) {
      const auto action = static_cast<Action>(number);
      const bool in_mask = number < info.actions && one.arrays.action_mask[number] == 1;
      ASSERT_EQ(game->first_illegal(only(state), &action) == 1, in_mask);
      if (in_mask) marked.push_back(action);
      if (!in_mask && !thorough && (number + step) % 125 != 0) continue;
      ASSERT_EQ(step_accepts(probe, *game, before, one.actions[0], action), in_mask)
          << "action " << number << " at " << game->text(state);
    }
    ASSERT_TRUE(std::ranges::is_permutation(marked, game->legal_actions(state)));
  }
  EXPECT_GE(restarts, kWanted);
  EXPECT_GE(chains, has_chains ? kWanted : 0);
}

TEST_P(AnyGame, ARestoredBatchGoesOnAlike) {
  Driver batch(game, 20, 7, 1);
  batch.env.reset(batch.arrays.output(), random_states(*game, 20));
  for (int step = 0; step < 9; ++step) batch.step();
  Driver twin(game, 20, 8, 2);
  const auto restore = [&](size_t games) {
    twin.env.restore(batch.env.states().subspan(0, games), batch.env.starts(), batch.env.randoms());
  };
  EXPECT_TRUE(refuses([&] { restore(19); }, "states has 19 elements"));
  restore(20);
  for (int step = 0; step < 250; ++step) {
    batch.step();
    twin.step();
    ASSERT_EQ(twin.states(), batch.states());
  }
}

TEST_P(AnyGame, EveryInstructionSetWritesTheSameSteps) {
  const auto history = [&] {
    Driver batch(game, 37, 5, 1);
    std::vector<std::vector<uint8_t>> arrays;
    for (int step = 0; step < 300; ++step) {
      batch.step();
      arrays.insert(arrays.end(), {batch.arrays.observation, batch.arrays.action_mask,
                                   batch.arrays.final_observation});
    }
    return arrays;
  };
  const auto expected = history();
  for_each_isa([&] { EXPECT_TRUE(history() == expected); });
}

TEST_P(AnyGame, RandomActionsAreUniform) {
  constexpr int kDrawsEach = 400;
  for (const State state : random_states(*game, 20)) {
    const std::vector<Action> legal = game->legal_actions(state);
    Driver batch(game, kDrawsEach * static_cast<int>(legal.size()), 1, 1);
    batch.env.reset(batch.arrays.output(), States(batch.actions.size(), state));
    batch.env.random_actions(batch.actions);
    for (const Action action : legal) {
      ASSERT_NEAR(std::ranges::count(batch.actions, action), kDrawsEach, 100);  // five deviations
    }
  }
}

TEST_P(AnyGame, OneSeedGivesTheSameGamesOnAnyThreads) {
  const auto states_after = [&](uint64_t seed, int threads) {
    Driver batch(game, 1000, seed, threads);
    for (int step = 0; step < 65; ++step) batch.step();
    return batch.states();
  };
  const States states = states_after(1, 1);
  EXPECT_EQ(states, states_after(1, 3));
  EXPECT_NE(states, states_after(2, 1));
  EXPECT_LT(std::ranges::count(states, states[0]), 100);
}

TEST(BatchEnv, ARefusedStepLeavesEveryGameAsItWas) {
  Driver batch(make_game("stones"), 600, 1, 2);
  batch.step();
  const States before = batch.states();
  batch.env.random_actions(batch.actions);
  const auto step = [&] { batch.env.step(batch.actions, batch.arrays.output()); };
  batch.actions[555] = 375;
  EXPECT_TRUE(refuses(step, "375 is illegal in game 555"));
  batch.actions.pop_back();
  EXPECT_TRUE(refuses(step, "actions has 599 elements"));
  batch.arrays.reward.clear();
  EXPECT_TRUE(refuses(step, "reward has 0 elements"));
  EXPECT_EQ(batch.states(), before);
}

TEST(BatchEnv, TheTurnLimitEndsAGameWithNoReward) {
  Driver batch(make_game("fal-dachai", {{"turn_limit", "1"}}), 8, 1, 1);
  batch.step();
  EXPECT_EQ(batch.arrays.terminated, std::vector<uint8_t>(8, 1));
  EXPECT_EQ(batch.arrays.reward, std::vector<float>(8, 0));
}

}  // namespace
}  // namespace stonezero
