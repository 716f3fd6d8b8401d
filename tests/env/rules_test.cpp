// What is particular to each game.
#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/support/support.h"

namespace stonezero {
namespace {

void check_case(const Game* game, const nlohmann::json& test) {
  const auto field = [&](const char* key) { return test[key].get<std::string>(); };
  const State state = game->parse(field("position"));
  EXPECT_EQ(game->text(state), field("position"));
  EXPECT_EQ(result_name(game->status(state).result), field("result"));
  EXPECT_EQ(game->legal_moves(state), test["moves"].get<std::vector<std::string>>());
  std::vector<uint8_t> expected(game->info().actions);
  for (const Action action : game->legal_actions(state)) expected[action] = 1;
  for_each_isa([&] {
    std::vector<uint8_t> mask(expected.size());
    game->legal_masks(only(state), mask.data());
    EXPECT_EQ(mask, expected);
  });
  int depth = 0;
  for (const auto& lines : test["perft"])
    EXPECT_EQ(game->perft(state, ++depth), lines.get<uint64_t>());
  if (!test.contains("play")) return;
  const State next = game->after(state, game->parse_move(state, field("play")));
  EXPECT_EQ(game->text(next), field("then"));
  EXPECT_EQ(result_name(game->status(next).result), field("then_result"));
}

TEST(Rules, EveryConformanceCaseHolds) {
  const GameId usual_fal_dachai = make_game("fal-dachai")->id();
  const auto plain = example_game("fal_dachai");
  int cases = 0;
  int plain_cases = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(source_path("tests/data/conformance"))) {
    std::ifstream lines(file.path());
    for (std::string line; std::getline(lines, line); ++cases) {
      SCOPED_TRACE(line);
      const auto test = nlohmann::json::parse(line);
      const auto game = make_game(file.path().stem().string(), test["rules"].get<RuleOptions>());
      check_case(game.get(), test);
      if (game->id() != usual_fal_dachai) continue;
      check_case(plain.get(), test);
      ++plain_cases;
    }
  }
  EXPECT_GE(cases, 467);
  EXPECT_GE(plain_cases, 100);
}

TEST(Rules, PerftFromTheStart) {
  const std::map<std::string, std::vector<uint64_t>> expected = {
      {"stones", {54, 2838, 137620, 6490676, 282988556}},
      {"fal-dachai", {65, 4176, 272792, 17527658}},
      {"connect-four", {7, 49, 343, 2401, 16807, 117649, 823536, 5673234}}};
  for (const auto& [name, counts] : expected) {
    const auto game = make_game(name);
    int depth = 0;
    for (const uint64_t lines : counts)
      EXPECT_EQ(game->perft(game->initial_state(), ++depth), lines);
  }
}

TEST(Rules, FalDachaiHasHouseRules) {
  const auto game = make_game("fal-dachai", {{"home", "1"}, {"hand", "0"}});
  EXPECT_EQ(game->text(game->initial_state()), "7/1WWWWW1/7/7/7/1RRRRR1/7 r 0,0,0 0,0,0 - 0");
  EXPECT_EQ(game->perft(game->initial_state(), 1), 65 - 39);
  const State near = game->parse("W6/R6/7/7/7/3R3/6W r 0,3,0 0,3,0 - 0");
  const State won = game->after(near, game->parse_move(near, "a6xa7"));
  EXPECT_EQ(game->status(won).result, Result::kFirstWins);
  EXPECT_EQ(game->view(won).ending, "Red has one stone home.");
  EXPECT_TRUE(refuses([&] { game->parse("W6/R6/7/7/7/7/7 r 0,2,2 0,4,0 - 0"); }, "more than one"));
  EXPECT_TRUE(refuses([&] { game->parse("W6/R6/7/7/7/7/7 r 0,7,0 0,4,0 - 0"); }, "8, not 5"));
  for (const State state : random_states(*game, 500))
    EXPECT_EQ(game->parse(game->text(state)), state);

  EXPECT_EQ(rules_text(game->rules()),
            "chain=optional hand=0 home=1 move=own take=any turn_limit=200");
  EXPECT_EQ(rules_text(make_game("fal-dachai")->rules()),
            "chain=optional hand=3 home=3 move=own take=any turn_limit=200");
}

TEST(Rules, ConnectFourEndings) {
  const auto game = make_game("connect-four");
  const auto result_of = [&](std::string_view columns) {
    State state = game->initial_state();
    for (const char column : columns)
      state = game->after(state, game->parse_move(state, {&column, 1}));
    return game->status(state).result;
  };
  EXPECT_EQ(result_of("1212121"), Result::kFirstWins);
  EXPECT_EQ(result_of("11223374"), Result::kNone);
  EXPECT_EQ(result_of("14152617"), Result::kSecondWins);
  EXPECT_EQ(result_of("12233434474"), Result::kFirstWins);
  EXPECT_EQ(result_of("76655454414"), Result::kFirstWins);
  EXPECT_EQ(game->status(game->parse("7/7/7/7/X5O/OOO1XXX x")).result, Result::kNone);  // no wrap
  EXPECT_EQ(game->status(game->parse("OOXXOOX/XXOOXXO/OOXXOOX/XXOOXXO/OOXXOOX/XXOOXXO x")).result,
            Result::kDraw);
}

TEST(Rules, BadPositionsAreRefusedByField) {
  const std::string fal = "7/1WWWWW1/7/7/7/1RRRRR1/7 ";
  const std::vector<std::array<std::string, 3>> cases = {
      {"stones", "", "expected 2 fields"},
      {"stones", "BBBBBBBB/8/8/8/8/8/WWWWWWWW w", "expected 8 ranks"},
      {"stones", "BBBBBBBB/8/8/9/8/8/8/WWWWWWWW w", "rank 5 has 9 squares"},
      {"stones", "BBBBBBBB/8/8/8/8/8/8/WWWWWWWX w", "unknown letter 'X'"},
      {"stones", "BBBBBBBB/8/8/8/8/8/w7/WWWWWWWW w", "White has 9"},
      {"stones", "BBBBBBBB/8/8/8/8/8/8/WWWWWWWW x", "side to move"},
      {"fal-dachai", fal + "r 3,0,0 3,0,0 -", "expected 6 fields"},
      {"fal-dachai", fal + "r 2,0,0 3,0,0 - 0", "Red's hand,bank,home: with 5 on the board"},
      {"fal-dachai", fal + "r 3,0,0 3,0 - 0", "White's hand,bank,home: expected 3 counts"},
      {"fal-dachai", fal + "r 4,-1,0 3,0,0 - 0", "Red's hand,bank,home: expected a bank from 0"},
      {"fal-dachai", "7/1W5/7/7/7/1R5/7 r 3,0,4 7,0,0 - 0", "more than three stones are home"},
      {"fal-dachai", fal + "r 0,0,3 0,0,3 - 0", "both players"},
      {"fal-dachai", fal + "r 3,0,0 3,0,0 - 201", "turn count"},
      {"fal-dachai", fal + "r 3,0,0 3,0,0 - -1", "turn count"},
      {"fal-dachai", fal + "r 3,0,0 3,0,0 b2 0", "chain square"},
      {"fal-dachai", fal + "r 3,0,0 3,0,0 h9 0", "chain square"},
      {"fal-dachai", "7/7/7/3W3/3R3/7/7 r 7,0,0 7,0,0 d4 0", "chain square"},
      {"connect-four", "7/7/7/7/X6/1O5 x", "floating in column 1"},
      {"connect-four", "7/7/7/7/7/X6 x", "side to move"},
      {"connect-four", "7/7/7/7/7/XX5 o", "side to move"}};
  for (const auto& test : cases) {
    EXPECT_TRUE(refuses([&] { make_game(test[0])->parse(test[1]); }, test[2])) << test[1];
  }
}

TEST(Rules, BadOptionsAndNamesAreRefused) {
  EXPECT_TRUE(refuses([] { make_game("stone"); }, "did you mean 'stones'"));
  EXPECT_TRUE(refuses([] { make_game("stones", {{"take", "any"}}); }, "unknown rule 'take'"));
  EXPECT_TRUE(refuses([] { make_game("stones", {{"end", "never"}}); }, "on-turn or at-once"));
  for (const char* limit : {"0", "65536", "many"}) {
    EXPECT_TRUE(refuses([&] { make_game("fal-dachai", {{"turn_limit", limit}}); }, "turn_limit"));
  }
}

TEST(Rules, NamesAndMovesIgnoreCaseAndSpaces) {
  const auto game = make_game("Fal-Dachai");
  const State state = game->parse("  7/1WWWWW1/7/7/7/1RRRRR1/7   r 3,0,0\t3,0,0 - 0\r\n");
  EXPECT_EQ(state, game->initial_state());
  EXPECT_EQ(game->move_text(state, game->parse_move(state, " B2 C4 ")), "b2c4");
  EXPECT_TRUE(refuses([&] { game->parse_move(state, "pass"); }, "illegal move 'pass'"));
}

TEST(Rules, SwappingColoursLeavesTheMoversViewAsItWas) {
  for (const char* name : {"stones", "fal-dachai"}) {
    const auto game = make_game(name);
    const std::ptrdiff_t size = game->info().observation_size();
    for (const State state : random_states(*game, 2000)) {
      const States pair = {state, swap_colours(*game, state)};
      const PositionBatch batch = described(*game, pair);
      ASSERT_NE(batch.statuses[0].player, batch.statuses[1].player);
      ASSERT_TRUE(std::ranges::equal(features_of(batch, 0), features_of(batch, 1)))
          << game->text(state);
      ASSERT_TRUE(std::ranges::equal(batch.actions[0], batch.actions[1])) << game->text(state);
      ASSERT_EQ(game->margin(pair[0]), game->margin(pair[1]));
      std::vector<uint8_t> planes(2 * size);
      game->observe(pair, planes.data());
      ASSERT_TRUE(std::equal(planes.begin(), planes.begin() + size, planes.begin() + size));
    }
  }
}

// The nonzero bytes among the first squares of each plane, as "plane,row,column=value".
std::string observed(const std::string& name, const std::string& position, int squares) {
  const auto game =
      make_game(name, name == "fal-dachai" ? RuleOptions{{"turn_limit", "300"}} : RuleOptions{});
  const GameInfo& info = game->info();
  std::vector<uint8_t> planes(info.observation_size());
  game->observe(only(game->parse(position)), planes.data());
  std::vector<std::string> found;
  for (int plane = 0; plane < info.planes; ++plane) {
    for (int square = 0; square < squares; ++square) {
      const int value = planes[(plane * info.ranks * info.files) + square];
      if (value == 0) continue;
      found.push_back(
          formatted("{},{},{}={}", plane, square / info.files, square % info.files, value));
    }
  }
  return join(found, " ");
}

TEST(Rules, ObservationsAreLaidOutAsDocumented) {
  EXPECT_EQ(observed("stones", "B7/1b6/8/8/8/8/6w1/7W b", 64), "0,0,0=1 1,1,1=1 2,7,7=1 3,6,6=1");
  EXPECT_EQ(observed("connect-four", "7/7/7/7/X6/X5O o", 42), "0,0,6=1 1,0,0=1 1,1,0=1");
  const std::string chain = "7/7/7/7/7/7/WR5 w 4,2,1 2,3,2 a1 10";
  EXPECT_EQ(observed("fal-dachai", chain, 1),
            "0,0,0=1 2,0,0=1 3,0,0=2 4,0,0=3 5,0,0=2 6,0,0=4 7,0,0=2 8,0,0=1 9,0,0=34 10,0,0=1");
}

}  // namespace
}  // namespace stonezero
