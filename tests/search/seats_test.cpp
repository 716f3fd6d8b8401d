// Every search, and self-play's targets, against brute force in games with dice and any seats.
#include <map>

#include "agent/bots/built_in.h"
#include "agent/bots/net_agent.h"
#include "search/solver/expectimax.h"
#include "selfplay/selfplay.h"
#include "selfplay/shard_file.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

class BruteForce {
 public:
  explicit BruteForce(const Game& game) : game_(&game) {}

  // Equal moves are equally likely.
  const Payoffs& value(const State& state) {
    if (const auto found = known_.find(state); found != known_.end()) return found->second;
    const Status status = game_->status(state);
    std::vector<Outcome> branches;
    if (status.chance) {
      branches.assign(game_->outcomes(state).begin(), game_->outcomes(state).end());
    } else if (!status.over()) {
      const std::vector<Action> best = best_actions(state);
      for (const Action action : best)
        branches.push_back({action, 1.0 / static_cast<double>(best.size())});
    }
    Payoffs sum = status.over() ? game_->payoffs(state) : Payoffs();
    for (const auto [action, probability] : branches) {
      for (int seat = 0; seat < kMostSeats; ++seat)
        sum[seat] += probability * value(game_->after(state, action))[seat];
    }
    return known_[state] = sum;
  }

  std::vector<Action> best_actions(const State& state, double tolerance = 1e-9) {
    const auto worth = [&](Action action) {
      return value(game_->after(state, action))[index(game_->status(state).player)];
    };
    std::vector<Action> actions = game_->legal_actions(state);
    const double best = worth(std::ranges::max(actions, {}, worth));
    std::erase_if(actions, [&](Action action) { return worth(action) < best - tolerance; });
    return actions;
  }

  States unfinished() {
    value(game_->initial_state());
    States all;
    for (const auto& [state, payoffs] : known_) {
      if (!game_->status(state).over()) all.push_back(state);
    }
    return all;
  }

 private:
  const Game* game_;
  std::map<State, Payoffs> known_;
};

// The true values as a net would give them, with no hint in its policy.
class TrueValues final : public Evaluator {
 public:
  explicit TrueValues(const Game& game) : game_(&game), truth_(game) {}

  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override {
    UniformEvaluator().evaluate(batch, rows, out);
    for (const uint32_t row : rows) {
      const Payoffs& value = truth_.value(batch.states[row]);
      const int mover = index(batch.statuses[row].player);
      std::array<float, kMostSeats> shares{};
      for (int i = 0; i < batch.seats; ++i)
        shares[i] = static_cast<float>(value[(mover + i) % batch.seats]);
      if (batch.seats > 2) out.set_shares(row, shares.data());
      if (batch.seats == 2) out.values[row] = {shares[0] - shares[1]};
      if (batch.seats == 1) out.values[row] = {shares[0] - solo_payoff(*game_, batch.states[row])};
    }
  }

 private:
  const Game* game_;
  BruteForce truth_;
};

class Seats : public testing::TestWithParam<const char*> {
 protected:
  std::shared_ptr<const Game> game = example_game("bids", parse_rules(GetParam()));
  int seats = game->info().seats;
  double unit = seats == 1 ? 50 : 1;  // of a tolerance
  BruteForce truth{*game};
};
INSTANTIATE_TEST_SUITE_P(Bids, Seats,
                         testing::Values("players=1", "players=2", "players=3",
                                         "players=3 dice=off", "players=6 goal=9"));

TEST_P(Seats, TheSolverEqualsBruteForce) {
  for (const StateRef state : truth.unfinished()) {
    const Expectation found = Expectimax(*game, {}).solve(state);
    for (int seat = 0; seat < seats; ++seat)
      ASSERT_NEAR(found.payoffs[seat], truth.value(state)[seat], 1e-9) << game->text(state);
    if (!game->status(state).chance) {
      ASSERT_EQ(found.best, truth.best_actions(state)) << game->text(state);
    }
  }
}

TEST_P(Seats, TheGraphSearchReachesExpectimaxWithNoNetOnAnyThreads) {
  for (const int threads : {1, 4}) {
    NetAgent agent(game, copies_of(UniformEvaluator()), ChanceSource::kValue, 8);
    agent.configure({.threads = threads, .exploration = 100});
    for (const StateRef state : truth.unfinished()) {
      agent.new_game(1);
      const Analysis found = agent.think(state, {.nodes = 20'000});
      const Status status = game->status(state);
      const int mover = index(status.player);
      ASSERT_NEAR(found.payoffs[mover], truth.value(state)[mover], 1e-4 * unit)
          << game->text(state);
      const Payoffs& chosen =
          truth.value(status.chance ? State(state) : game->after(state, found.best()));
      for (int seat = 0; seat < seats; ++seat)
        ASSERT_NEAR(found.payoffs[seat], chosen[seat], 1e-4 * unit) << game->text(state);
    }
  }
}

TEST_P(Seats, SelfPlayCreditsEachSeatWithItsOwnValue) {
  // One simulation for each move, so that a child's value stays the true one.
  const auto moves = static_cast<int>(game->legal_actions(game->initial_state()).size());
  const SelfPlayConfig config = {.games = 64,
                                 .simulations = moves,
                                 .root_moves = moves,
                                 .opening_moves = 3,
                                 .value_lambda = 0};
  ThreadPool pool(1);
  EvaluationCache cache(game->info(), 1);
  const std::atomic<bool> never = false;
  const Shard played =
      play_shard(*game, config, 1, {&pool, copies_of(TrueValues(*game)), &cache, &never});
  const Shard shard = decode_shard(encode_shard(*game, played)).shard;
  ASSERT_EQ(shard.games, played.games);
  int rolls = 0;
  for (size_t row = 0; row < shard.samples.size(); ++row) {
    const Sample& sample = shard.samples[row];
    const Status status = game->status(sample.state);
    ASSERT_EQ(sample.entries == 0, status.chance);
    rolls += status.chance ? 1 : 0;
    // A move's target is of following its policy. An outcome's is that of the position after it.
    Payoffs wanted{};
    const Sample* chooser = &sample;
    if (status.chance && row + 1 == shard.game_of(sample).samples) {
      wanted = game->payoffs(game->after(sample.state, sample.action));
    } else if (status.chance) {
      ++chooser;
    }
    for (const PolicyEntry entry : shard.policy(*chooser)) {
      const Payoffs& next = truth.value(game->after(chooser->state, entry.action));
      for (int seat = 0; seat < seats; ++seat)
        wanted[seat] += next[seat] * entry.weight / PolicyEntry::kCertain;
    }
    const int mover = index(status.player);
    const double own =
        seats == 1 ? wanted[0] - game->payoffs(sample.state)[0] : (2 * wanted[mover]) - 1;
    ASSERT_NEAR(sample.value.score, own, 0.01 * unit) << game->text(sample.state);
    for (int later = 0; seats > 2 && later < seats; ++later) {
      ASSERT_NEAR(shard.shares[(row * seats) + later], wanted[(mover + later) % seats], 0.01)
          << game->text(sample.state);
    }
  }
  EXPECT_EQ(rolls > 0, game->rules().at("dice") == "on");
}

TEST_P(Seats, GumbelSearchAndMctsChooseAGoodMove) {
  States roots;
  for (const StateRef state : truth.unfinished()) {
    if (!game->status(state).chance) roots.push_back(state);
  }
  GumbelSearch search(*game,
                      {.simulations = 200, .root_moves = 3, .noise = false, .batch = roots.size()});
  std::vector<Random> randoms(roots.size());
  TrueValues values(*game);
  search.run(roots, randoms, values, false);
  const auto mcts = built_in_bot(game, "mcts").make_agent();
  for (size_t row = 0; row < roots.size(); ++row) {
    const std::vector<Action> good = truth.best_actions(roots[row], 0.2 * unit);
    EXPECT_EQ(std::ranges::count(good, search.verdict(row).action), 1) << game->text(roots[row]);
    EXPECT_EQ(std::ranges::count(good, mcts->think(roots[row], {.nodes = 5000}).best()), 1)
        << game->text(roots[row]);
  }
}

TEST(Dice, AShortSearchTriesEveryOutcomeFirstAsOftenAsItIsLikely) {
  const auto pig = make_game("pig");
  constexpr size_t kTrees = 1200;
  constexpr int kSimulations = 1 + SeatTree::kVisitsBeforeOutcomes;
  GumbelSelector selector(1, kSimulations, false);
  Forest forest(*pig, {.simulations = kSimulations}, selector, kTrees);
  std::vector<Random> randoms;
  randoms.reserve(kTrees);
  for (size_t i = 0; i < kTrees; ++i) randoms.emplace_back(i);
  forest.start(States(kTrees, pig->initial_state()), randoms);
  UniformEvaluator net;
  while (forest.step(net)) {
  }
  std::map<Action, int> firsts;
  for (size_t i = 0; i < kTrees; ++i) ++firsts[forest.tree(i).action(forest.tree(i).node(1), 0)];
  ASSERT_EQ(firsts.size(), 6);
  for (const auto [outcome, count] : firsts) EXPECT_NEAR(count, 200, 50);
}

// The first roll that is not a 1 wins, so the first player has 5/6 + 5/216 + ... = 6/7.
TEST(Dice, AnExactMoveNeitherStarvesABetterOneNorLosesToAWorse) {
  const auto game = example_game("bids", {{"goal", "9"}});
  BruteForce truth(*game);
  NetAgent agent(game, copies_of(TrueValues(*game)), ChanceSource::kValue, 8);
  for (const StateRef state : truth.unfinished()) {
    if (game->status(state).chance) continue;
    agent.new_game(1);
    const Action chosen = agent.think(state, {.nodes = 12}).best();
    EXPECT_EQ(std::ranges::count(truth.best_actions(state, 0.15), chosen), 1) << game->text(state);
  }
}

TEST(Dice, TheSolverSettlesAGameThatComesBackToItsPositions) {
  const auto pig = make_game("pig", {{"goal", "2"}});
  EXPECT_NEAR(Expectimax(*pig, {}).solve(pig->initial_state()).payoffs[0], 6.0 / 7, 1e-9);
  Expectimax limited(*make_game("pig"), {.nodes = 5000});
  EXPECT_EQ(limited.solve(make_game("pig")->initial_state()).result, Result::kNone);
  EXPECT_EQ(limited.limit_met(), Solver::Limit::kBudget);
}

}  // namespace
}  // namespace stonezero
