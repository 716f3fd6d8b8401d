// The cell net's kernels against its LibTorch form, which finds chains in a wholly different way.
#include "nn/cpu/cpu_evaluator.h"
#include "nn/torch/learner.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

constexpr Device kPlain = {Device::Kind::kTorchCpu};

// Every term matters, and some activations reach the ceiling.
Net lively_net(const Game& game, const char* shape) {
  Net net(NetShape::parse(shape, game.info()));
  Random random(1);
  for (size_t i = 0; i < net.tensors.size(); ++i) {
    const std::string& name = net.specs()[i].name;
    const float range = name == "stem.bias"
                            ? 18
                            : 0.1F + (name.starts_with("gather") || name.starts_with("stem") ||
                                              name.starts_with("inputs")
                                          ? 0.9F
                                          : 0);
    for (float& weight : net.tensors[i]) weight = range * (random.uniform() - 0.5F);
  }
  return net;
}

class CellNet : public testing::TestWithParam<std::string> {
 protected:
  std::shared_ptr<const Game> game =
      GetParam() == "go" ? example_game("go", {{"size", "7"}}) : tested_game(GetParam());
  States states = random_states(*game, 96);
};

INSTANTIATE_TEST_SUITE_P(Games, CellNet, testing::Values("go", "hex", "assorted", "fal-dachai"));

TEST_P(CellNet, EveryKernelSetAnswersAsLibTorchDoes) {
  const PositionBatch batch = described(*game, states);
  for (const char* shape : {"cell:3x32", "cell:1x64"}) {
    SCOPED_TRACE(shape);
    const Net net = lively_net(*game, shape);
    const Evaluations expected = Learner(net, {.device = kPlain}).evaluate(batch);
    for_each_isa([&] {
      expect_close(batch, make_cpu_evaluator(net, Precision::kFloat)->evaluate_all(batch), expected,
                   1e-4F);
      const auto fast = make_cpu_evaluator(net, Precision::kFast);
      expect_close(batch, fast->evaluate_all(batch), expected, 0.01F);
      expect_close(batch, fast->evaluate_all(batch), evaluated_singly(*fast, batch), 0);
    });
  }
}

// One chain fills the board, and its stones are at the ceiling.
TEST(CellNetLimits, TheMeanOfALongChainDoesNotOverflow) {
  const auto game = example_game("go", {{"size", "7"}});
  Net net = lively_net(*game, "cell:1x32");
  std::ranges::fill(net.tensor("stem", "bias"), 30.0F);
  const PositionBatch batch = described(
      *game, only(game->parse("BBBBBBB/BBBBBBB/BBBBBBB/BBBBBBB/BBBBBBB/BBBBBBB/BBBBBB1 w - 0,60")));
  for_each_isa([&] {
    expect_close(batch, make_cpu_evaluator(net, Precision::kFast)->evaluate_all(batch),
                 make_cpu_evaluator(net, Precision::kFloat)->evaluate_all(batch), 0.01F);
  });
}

// Adam's first step is its learning rate, wherever there is a gradient.
TEST(CellNetLimits, EachLayerLearnsAtItsOwnRate) {
  const auto game = example_game("go", {{"size", "7"}});
  const Net net = lively_net(*game, "cell:1x32");
  std::vector parts(1, TrainingBatch(net.shape, 8));
  game->describe(random_states(*game, 8), parts[0].positions);
  ThreadPool pool(1);
  for (const Device device : {Device(), kPlain}) {
    Learner learner(net, {.weight_decay = 0, .device = device});
    learner.step(parts, 0.01, pool);
    const Net after = learner.net();
    for (const auto& [layer, step] :
         {std::pair("summary", 0.001), {"gather", 0.02}, {"value", 0.01}}) {
      float largest = 0;
      for (size_t i = 0; const float weight : net.tensor(layer, "weight"))
        largest = std::max(largest, std::abs(after.tensor(layer, "weight")[i++] - weight));
      EXPECT_NEAR(largest, step, 1e-5) << layer;
    }
  }
}

TEST_P(CellNet, ABatchsLegalActionsGiveTheFeaturesThatTheStatesAloneDo) {
  const PositionBatch batch = described(*game, states);
  NumberLists alone(game->info().max_features, states.size());
  game->list_features(states, batch.all_rows(), alone);
  for (const uint32_t row : batch.all_rows())
    ASSERT_EQ(features_of(batch, row), std::vector(alone[row].begin(), alone[row].end()));
}

// AdamW's first moment after one step is a tenth of the gradient.
TEST_P(CellNet, TheGradientsAreAutogradsOwn) {
  for (const char* shape : {"cell:2x32", "cell:1x64"}) {
    SCOPED_TRACE(shape);
    const Net net = lively_net(*game, shape);
    std::vector parts(2, TrainingBatch(net.shape, 48));
    Random random(1);
    for (size_t first = 0; TrainingBatch& batch : parts) {
      game->describe(states.span().subspan(std::exchange(first, 48), 48), batch.positions);
      for (size_t row = 0; row < 48; ++row) {
        const NumberLists& legal = batch.positions.actions;
        batch.policies[(row * legal.stride) + random.below(legal.counts[row])] = 1;
        batch.values[row] = {random.uniform() - 0.5F, 0.4F};
      }
      std::ranges::fill(batch.results, MoverValue{1, 0});
      for (int8_t& owner : batch.owners) owner = static_cast<int8_t>(random.between(-1, 1));
    }
    ThreadPool pool(2);
    Learner plain(net, {.value_weight = 2, .owner_weight = 3, .device = kPlain});
    const Losses expected = plain.step(parts, 0.002, pool);
    const auto wanted = plain.state().first_moments;
    for_each_isa([&] {
      Learner ours(net, {.value_weight = 2, .owner_weight = 3});
      const Losses losses = ours.step(parts, 0.002, pool);
      EXPECT_NEAR(losses.policy, expected.policy, 1e-4);
      EXPECT_NEAR(losses.value, expected.value, 1e-4);
      const auto found = ours.state().first_moments;
      for (size_t i = 0; i < found->tensors.size(); ++i) {
        const float largest =
            std::abs(std::ranges::max(wanted->tensors[i], {}, [](float x) { return std::abs(x); }));
        const auto close = [&](float x, float y) { return std::abs(x - y) <= 5e-3F * largest; };
        EXPECT_GT(largest, 0) << found->specs()[i].name;
        EXPECT_TRUE(std::ranges::equal(found->tensors[i], wanted->tensors[i], close))
            << found->specs()[i].name;
      }
    });
  }
}

TEST_P(CellNet, OwnersLieAsTheNetSeesTheStones) {
  const GameInfo& info = game->info();
  const int squares = info.ranks * info.files;
  for (uint8_t count = 0; const StateRef state : states) {
    const auto symmetry = static_cast<uint8_t>(count++ % info.symmetries);
    States image(1, state);
    game->transform(image, &symmetry);
    std::vector<int8_t> expected(squares);
    for (const Feature feature : features_of(described(*game, image), 0)) {
      const int plane = feature / squares;  // these games' planes are own, opposing, and so on
      if (plane < info.stone_planes / 2 * 2) expected[feature % squares] = plane % 2 == 0 ? 1 : -1;
    }
    std::vector<int8_t> found(squares, 7);
    game->owners(state, game->status(state).player, symmetry, found.data());
    ASSERT_EQ(found, expected) << game->text(state);
  }
}

}  // namespace
}  // namespace stonezero
