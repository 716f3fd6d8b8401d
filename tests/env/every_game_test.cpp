// What must hold in any game. A new game is tested by being in the registry.
#include <algorithm>
#include <map>
#include <set>

#include "tests/support/support.h"

namespace stonezero {
namespace {

std::vector<std::string> tested_games() {
  std::vector<std::string> names = built_in_names();
  names.insert(names.end(), {"assorted", "hex", "kalah", "nine-mens-morris"});
  return names;
}

std::string test_name(const testing::TestParamInfo<std::string>& each) {
  return join(split(each.param, '-'), "_");
}

INSTANTIATE_TEST_SUITE_P(Games, EveryGame, testing::ValuesIn(built_in_names()), test_name);
INSTANTIATE_TEST_SUITE_P(Games, AnyGame, testing::ValuesIn(tested_games()), test_name);

TEST_P(AnyGame, TextRoundTrips) {
  for (const State state : random_states(*game, 1000)) {
    ASSERT_EQ(game->parse(game->text_with_history(state)), state) << game->text(state);
    for (const Action action : game->legal_actions(state)) {
      ASSERT_EQ(game->parse_move(state, game->move_text(state, action)), action);
    }
  }
}

TEST_P(AnyGame, MangledTextIsRefusedOrGivesAPlayablePosition) {
  Random random(1);
  int refused = 0;
  for (const State state : random_states(*game, 5000)) {
    std::string text = game->text(state);
    const auto anywhere = [&] { return random.below(static_cast<int>(text.size())); };
    text[anywhere()] = random.below(4) == 0 ? static_cast<char>(random.next()) : text[anywhere()];
    if (random.below(4) == 0) text.erase(anywhere(), 1);
    try {
      const State parsed = game->parse(text);
      ASSERT_EQ(game->parse(game->text(parsed)), parsed) << text;
      ASSERT_EQ(game->legal_actions(parsed).empty(), game->status(parsed).over()) << text;
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

TEST_P(AnyGame, ListsKeepToTheirDeclaredBounds) {
  const PositionBatch batch = described(*game, random_states(*game, 5000));
  for (size_t row = 0; row < batch.size; ++row) {
    const std::set actions(batch.actions[row].begin(), batch.actions[row].end());
    const std::vector<Feature> listed = features_of(batch, row);
    const std::set features(listed.begin(), listed.end());
    for_each_isa([&] { ASSERT_EQ(features_of(batch, row), listed); });
    ASSERT_EQ(actions.size(), batch.actions.counts[row]);
    ASSERT_EQ(features.size(), listed.size());
    ASSERT_TRUE(!actions.empty() && std::ssize(actions) <= info.max_legal);
    ASSERT_TRUE(!features.empty() && std::ssize(features) <= info.max_features);
    ASSERT_LT(*actions.rbegin(), info.actions);
    ASSERT_LT(*features.rbegin(), info.features);
  }
}

TEST_P(AnyGame, AFinishedGameHasNoActions) {
  States states;
  Random random(1);
  for (State state : random_states(*game, 50)) {
    while (!game->status(state).over())
      state = game->after(state, game->random_action(state, random));
    states.push_back(state);
  }
  std::vector<uint8_t> masks(states.size() * info.actions, 1);
  game->legal_masks(states, masks.data());
  EXPECT_EQ(std::ranges::count(masks, 1), 0);
  EXPECT_EQ(std::ranges::max(described(*game, states).actions.counts), 0);
}

TEST_P(AnyGame, TransformThenMoveEqualsMoveThenTransform) {
  for (int symmetry = 0; symmetry < info.symmetries; ++symmetry) {
    const auto image_of = [&](State state) {
      const auto number = static_cast<uint8_t>(symmetry);
      game->transform(only_mutable(state), &number);
      return state;
    };
    const std::span<const Action> map = game->action_map(symmetry);
    int changed = 0;
    for (const State state : random_states(*game, 1000)) {
      const State image = image_of(state);
      changed += image == state ? 0 : 1;
      std::vector<Action> mapped;
      for (const Action action : game->legal_actions(state)) {
        mapped.push_back(map[action]);
        ASSERT_EQ(game->bare_position(game->after(image, map[action])),
                  game->bare_position(image_of(game->after(state, action))));
      }
      ASSERT_TRUE(std::ranges::is_permutation(mapped, game->legal_actions(image)));
    }
    EXPECT_EQ(changed > 0, symmetry > 0);
  }
}

TEST_P(AnyGame, AKeyStandsForOneStateAndAnObservationForOneView) {
  const States states = random_states(*game, 10'000);
  const PositionBatch batch = described(*game, states);
  std::map<uint64_t, State> by_key;
  std::map<std::pair<Player, std::vector<uint8_t>>, State> by_observation;
  for (size_t row = 0; row < states.size(); ++row) {
    std::vector<uint8_t> planes(info.observation_size());
    game->observe(only(states[row]), planes.data());
    const std::pair view = {batch.statuses[row].player, planes};
    ASSERT_EQ(by_key.emplace(batch.keys[row], states[row]).first->second, states[row]);
    ASSERT_EQ(by_observation.emplace(view, states[row]).first->second, states[row]);
  }
}

}  // namespace
}  // namespace stonezero
