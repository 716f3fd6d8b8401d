#include "agent/bots/net_agent.h"

#include "nn/cpu/cpu_evaluator.h"
#include "nn/model.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

class NetAgentTest : public testing::Test {
 protected:
  Model model = load_model(source_path("models/stones.safetensors"));
  NetAgent agent{model.game, cpu_evaluators(model.net), model.net->shape.chances()};
  State start = model.game->initial_state();
};

TEST(NetAgent, ALoopThatAHintDeniesEndsTheSearch) {
  const auto game = example_game("hinted", {{"fault", "loop"}});
  NetAgent agent(game, [] { return std::make_unique<HashEvaluator>(); }, {});
  EXPECT_THROW(agent.think(game->parse("1 b 19"), {.nodes = 100}), RunError);
}

TEST_F(NetAgentTest, ItBuildsOnItsLastSearchUntilANewGame) {
  const Analysis first = agent.think(start, {.nodes = 2000});
  const State later = model.game->after(model.game->after(start, first.line[0]), first.line[1]);
  const Analysis second = agent.think(later, {.nodes = 100});
  EXPECT_EQ(std::pair(first.nodes, first.reused), std::pair(int64_t{2000}, int64_t{0}));
  EXPECT_EQ(second.nodes, 100);
  EXPECT_GT(second.reused, 10);
  agent.new_game(1);
  EXPECT_EQ(agent.think(later, {.nodes = 100}).reused, 0);
}

TEST_F(NetAgentTest, TwoSearchesOfOnePositionEqualOneAsLongAsBoth) {
  agent.think(start, {.nodes = 300});
  const Analysis twice = agent.think(start, {.nodes = 200});
  agent.new_game(1);
  const Analysis once = agent.think(start, {.nodes = 500});
  EXPECT_EQ(twice.line, once.line);
  EXPECT_EQ(twice.moves[0].visits, once.moves[0].visits);
}

TEST_F(NetAgentTest, AnEndlessSearchEndsWhenItsMemoryIsFull) {
  agent.limit_memory(8);
  const Analysis full = agent.think(start, {});
  EXPECT_GT(full.fullness, 0.99);
  EXPECT_LT(full.nodes * Graph::node_bytes(model.game->info(), 0), 8U << 20);
  EXPECT_GT(agent.think(model.game->after(start, full.best()), {}).nodes, 0);
}

TEST_F(NetAgentTest, ItsSettingsChangeTheSearchAndOutlastANewLimitOnMemory) {
  const auto visits = [&] { return agent.think(start, {.nodes = 500}).moves[0].visits; };
  const int64_t usual = visits();
  agent.configure({.exploration = 50, .policy_temperature = 9});
  const int64_t wide = visits();
  EXPECT_LT(wide, usual);
  agent.limit_memory(16);
  EXPECT_EQ(visits(), wide);
  agent.configure({.threads = 3, .exploration = 50, .policy_temperature = 9});
  const Analysis threaded = agent.think(start, {.nodes = 500});
  EXPECT_EQ(std::pair(threaded.nodes, threaded.reused), std::pair(int64_t{500}, int64_t{500}));
}

// A head that is a copy of the value's must tell the same story, for the right player.
TEST(NetAgentChances, FollowTheSearchesBestLines) {
  const Model model = load_model(source_path("models/connect-four.safetensors"));
  NetAgent agent(model.game, cpu_evaluators_of(model.net->with_chances_head(), Precision::kFast),
                 ChanceSource::kHead);
  double gap = 0;
  double size = 0;
  for (const StateRef state : random_states(*model.game, 100)) {
    Analysis analysis = agent.think(state, {.nodes = 200});
    agent.foretell(analysis);
    const MoverValue value = analysis.value.value_or(MoverValue());
    const MoverValue chances = analysis.chances.value_or(MoverValue());
    EXPECT_NEAR(chances.win() + chances.draw + chances.loss(), 1, 1e-3);
    gap += analysis.proof ? 0 : std::abs(chances.score - value.score);
    size += analysis.proof ? 0 : std::abs(value.score);
  }
  EXPECT_LT(gap, size / 5);
}

}  // namespace
}  // namespace stonezero
