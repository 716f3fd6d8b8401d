#include "search/gumbel/gumbel.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/lanes.h"
#include "search/gumbel/forest.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

std::vector<double> softmax(std::vector<double> x) {
  const double top = std::ranges::max(x);
  for (double& each : x) each = std::exp(each - top);
  const double total = std::accumulate(x.begin(), x.end(), 0.0);
  for (double& each : x) each /= total;
  return x;
}

// The published algorithm, written for plainness: every action, doubles, the mover's values.
// It knows nothing of finished games.
struct PlainNode {
  PlainNode(const Game& its_game, StateRef its_state, LogitScaling its_scaling)
      : game(&its_game), state(its_state), scaling(its_scaling) {
    const PositionBatch batch = described(*game, only(state));
    HashEvaluator evaluator;
    const Evaluations answer = evaluator.evaluate_all(batch);
    player = batch.statuses[0].player;
    actions.assign(batch.actions[0].begin(), batch.actions[0].end());
    logits.assign(answer.logits(0), answer.logits(0) + actions.size());
    for (double& logit : logits) logit /= scaling.prior_temperature;
    children.resize(actions.size());
    total = raw = answer.values[0].score;
  }

  double visits_of(size_t a) const { return children[a] ? children[a]->visits : 0; }
  double seen(size_t a, double value) const {
    return children[a]->player == player ? value : -value;
  }
  double q(size_t a) const { return seen(a, children[a]->total / children[a]->visits); }

  std::vector<double> logits_plus_sigma() const {
    const std::vector<double> prior = softmax(logits);
    double weighted = 0;
    double mass = 1e-300;
    double most = 0;
    for (size_t a = 0; a < actions.size(); ++a) {
      if (!children[a]) continue;
      weighted += prior[a] * q(a);
      mass += prior[a];
      most = std::max(most, visits_of(a));
    }
    const double mixed = (raw + ((visits - 1) * weighted / mass)) / visits;
    std::vector<double> completed(actions.size());
    for (size_t a = 0; a < actions.size(); ++a) completed[a] = children[a] ? q(a) : mixed;
    const double low = std::min(std::ranges::min(completed), mixed);
    const double range =
        std::max<double>(std::max(std::ranges::max(completed), mixed) - low, scaling.value_range);
    for (size_t a = 0; a < actions.size(); ++a) {
      completed[a] = logits[a] + (0.1 * (50 + most) * (completed[a] - low) / range);
    }
    return completed;
  }

  size_t root_choice(const std::vector<double>& noise, double wanted_visits) const {
    std::vector<double> scores = logits_plus_sigma();
    for (size_t a = 0; a < actions.size(); ++a) {
      scores[a] += visits_of(a) == wanted_visits ? noise[a] : -1e9;
    }
    return std::ranges::max_element(scores) - scores.begin();
  }

  size_t interior_choice() const {
    std::vector<double> scores = softmax(logits_plus_sigma());
    for (size_t a = 0; a < actions.size(); ++a) scores[a] -= visits_of(a) / visits;
    return std::ranges::max_element(scores) - scores.begin();
  }

  double simulate(size_t a) {
    const bool fresh = !children[a];
    if (fresh)
      children[a] = std::make_unique<PlainNode>(*game, game->after(state, actions[a]), scaling);
    const double value =
        seen(a, fresh ? children[a]->raw : children[a]->simulate(children[a]->interior_choice()));
    total += value;
    ++visits;
    return value;
  }

  const Game* game;
  State state;
  LogitScaling scaling;
  Player player;
  std::vector<Action> actions;
  std::vector<double> logits;
  std::vector<std::unique_ptr<PlainNode>> children;
  double raw, total, visits = 1;
};

bool has_proofs(const Tree& tree) {
  for (NodeId id = 0; id < tree.size(); ++id) {
    if (tree.node(id).proven) return true;
  }
  return false;
}

TEST(Gumbel, TheScheduleHalvesAsPublished) {
  // Seven actions once, three for three rounds, then two for eight.
  const std::vector<uint16_t> expected = {0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 2,  3,  3,  3,
                                          4, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9, 10, 10, 11, 11};
  EXPECT_EQ(halving_schedule(7, 32), expected);
  EXPECT_EQ(halving_schedule(1, 4), (std::vector<uint16_t>{0, 1, 2, 3}));
  EXPECT_EQ(halving_schedule(16, 3), (std::vector<uint16_t>{0, 0, 0}));
}

void compare_with_plain(const Game& game, LogitScaling scaling) {
  constexpr int kSimulations = 48;
  constexpr int kConsidered = 8;
  GumbelSelector selector(kConsidered, kSimulations, true, scaling);
  Forest search(game, {.simulations = kSimulations}, selector);
  HashEvaluator evaluator;
  int compared = 0;
  for (const State state : random_states(game, 600)) {
    Random random(state.words()[0]);
    Random same = random;
    search.start(only(state), {&random, 1});
    while (search.step(evaluator)) {
    }
    Tree& tree = search.tree(0);
    if (has_proofs(tree)) continue;
    ++compared;

    PlainNode plain(game, state, scaling);
    std::vector<double> noise(plain.actions.size());
    for (double& each : noise) each = -std::log(-std::log(same.uniform()));
    const auto schedule =
        halving_schedule(std::min<int>(kConsidered, static_cast<int>(noise.size())), kSimulations);
    for (const int wanted : schedule) plain.simulate(plain.root_choice(noise, wanted));

    const Node& root = tree.node(kRoot);
    std::vector<float> policy(root.edges);
    improved_policy(tree, policy, scaling);
    const std::vector<double> expected = softmax(plain.logits_plus_sigma());
    double most = 0;
    for (int edge = 0; edge < root.edges; ++edge) {
      const size_t a =
          std::ranges::find(plain.actions, tree.action(root, edge)) - plain.actions.begin();
      ASSERT_EQ(edge < root.children ? tree.child_node(root, edge).visits : 0, plain.visits_of(a));
      ASSERT_NEAR(policy[edge], expected[a], 1e-3);
      most = std::max(most, plain.visits_of(a));
    }
    ASSERT_EQ(tree.action(root, selector.choose(0, tree)),
              plain.actions[plain.root_choice(noise, most)]);
  }
  EXPECT_GT(compared, 30);
}

TEST_P(EveryGame, GumbelSearchEqualsThePlainAlgorithm) { compare_with_plain(*game, {}); }

TEST_P(EveryGame, ScaledGumbelSearchEqualsThePlainAlgorithm) {
  compare_with_plain(*game, {.prior_temperature = 2, .value_range = 1});
}

TEST(FastExp, IsAccurateAndNeverZero) {
  for (int i = 0; i <= 40'000; ++i) {
    const float x = static_cast<float>(-i) / 1000;
    ASSERT_NEAR(fast_exp(x) / std::exp(x), 1, 1e-5) << x;
  }
  EXPECT_EQ(fast_exp(-2e4F), fast_exp(-40));
}

}  // namespace
}  // namespace stonezero
