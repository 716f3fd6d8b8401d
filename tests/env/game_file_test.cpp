// What is derived for a game file. AnyGame's tests run on two of them as well.
#include <set>

#include "core/hash.h"
#include "env/check/check.h"
#include "env/derived/derived_game.h"
#include "env/files/bare_code.h"
#include "env/include/stonezero/board.h"
#include "env/picture.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

const Survey& survey_of(const Game& game) {
  return dynamic_cast<const DerivedGame&>(game).survey();
}

State played(const Game& game, const std::string& moves) {
  State state = game.initial_state();
  for (const auto move : words(moves)) state = game.after(state, game.parse_move(state, move));
  return state;
}

std::vector<uint8_t> observation(const Game& game, StateRef state) {
  std::vector<uint8_t> planes(game.info().observation_size());
  game.observe(only(state), planes.data());
  return planes;
}

template <int Files, int Ranks>
void expect_sets_agree_with_loops() {
  using contract::Square;
  using contract::Stone;
  const std::array stones = {Stone(), Stone(Player::kFirst), Stone(Player::kSecond, 25)};
  Random random(Files);
  for (int trial = 0; trial < 200; ++trial) {
    contract::Grid<Files, Ranks> grid;
    for (const Square square : grid.squares())
      grid[square] = stones[std::max(0, random.between(-4, 2))];
    const int reach = trial % 2 == 0 ? 1 : 20;
    const contract::Offset way = {random.between(-reach, reach),
                                  random.between(1, reach) * ((trial % 3) - 1)};
    if (way == contract::Offset{}) continue;
    std::vector<Square> moved;
    std::vector<Square> slid;
    for (const Square square : grid.squares()) {
      if (grid.holds(square - way, stones[2])) moved.push_back(square);
      Square back = square;
      while (grid.holds(back, stones[0])) back -= way;
      if (back != square && grid.holds(back, stones[1])) slid.push_back(square);
    }
    ASSERT_TRUE(std::ranges::equal(grid.where(stones[2]) + way, moved));
    ASSERT_TRUE(std::ranges::equal(grid.where(stones[1]).slide(way, grid.where(stones[0])), slid));
    ASSERT_EQ(grid.where(stones[0]).size(), grid.count(stones[0]));
    ASSERT_EQ(grid.where(stones[0]).contains({0, 0}), grid.holds({0, 0}, stones[0]));
  }
}

TEST(GameFile, SetsOfSquaresAgreeWithLoops) {
  expect_sets_agree_with_loops<8, 8>();
  expect_sets_agree_with_loops<5, 7>();
  expect_sets_agree_with_loops<19, 19>();
  expect_sets_agree_with_loops<9, 13>();
}

TEST(GameFile, OthelloHasItsPerft) {
  const auto game = example_game("othello");
  EXPECT_EQ(game->text(game->initial_state()), "8/8/8/3BW3/3WB3/8/8/8 b");
  int depth = 0;
  for (const uint64_t lines : {4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288}) {
    EXPECT_EQ(game->perft(game->initial_state(), ++depth), lines);
  }
  const State stuck = game->parse("8/8/8/8/8/8/8/WB6 b");
  EXPECT_EQ(game->legal_moves(stuck), std::vector<std::string>{"pass"});
  EXPECT_EQ(game->status(game->parse("8/8/8/8/8/8/8/WW1B4 b")).result, Result::kSecondWins);
}

TEST(GameFile, HexJoinsEdgesThroughItsSixNeighbours) {
  const auto game = example_game("hex", {{"size", "3"}});
  const auto result_of = [&](const char* text) { return game->status(game->parse(text)).result; };
  EXPECT_EQ(result_of("B2/1B1/2B w"), Result::kFirstWins);
  EXPECT_EQ(result_of("2B/1B1/B2 w"), Result::kNone);
  EXPECT_EQ(result_of("3/WWW/3 b"), Result::kSecondWins);
  EXPECT_EQ(result_of("3/BBB/3 w"), Result::kNone);
  EXPECT_EQ(game->status(played(*game, "a1 b1 a2 b2 a3")).result, Result::kFirstWins);
  EXPECT_EQ(picture(*game, played(*game, "a1 c2")),
            "     3  . . .\n    2  . . W\n   1  B . .\n     a b c\n");
}

TEST(GameFile, RunsOfEmptySquaresTakeTwoDigitsOnAWideBoard) {
  const auto game = example_game("hex", {{"size", "19"}});
  const State state = played(*game, "s19 k1");
  const std::string text = game->text(state);
  EXPECT_TRUE(text.starts_with("18B/19/") && text.ends_with("/19/10W8 b")) << text;
  EXPECT_EQ(game->parse(text), state);
}

TEST(GameFile, TheSurveyFindsTheSymmetriesThatTheBuiltInGamesState) {
  for (const std::string& name : built_in_names()) {
    const auto game = make_game(name);
    const Survey survey = survey_game(game->book());
    EXPECT_EQ(std::ssize(survey.symmetries), game->info().symmetries) << name;
    // In Connect Four the stones tell who is to move.
    EXPECT_EQ(survey.colour_swap.has_value(), name != "connect-four") << name;
  }
  EXPECT_EQ(example_game("othello")->info().symmetries, 8);
  EXPECT_EQ(example_game("hex", {{"size", "5"}})->info().symmetries, 2);
  EXPECT_EQ(example_game("assorted")->info().symmetries, 2);
}

// The observation without its last plane, which is the side to move.
std::vector<uint8_t> but_the_side(const Game& game, StateRef state) {
  std::vector<uint8_t> planes = observation(game, state);
  EXPECT_EQ(planes.back(), index(game.status(state).player));
  planes.resize(planes.size() - (planes.size() / game.info().planes));
  return planes;
}

TEST(GameFile, EachPlayerSeesTheBoardFromTheirOwnSide) {
  const std::array<std::array<const char*, 5>, 2> cases = {
      {{"hex", "5/5/5/1W3/BB3 b", "e1", "5/5/5/WB3/W4 w", "a5"},
       {"assorted", "5/1k3/5/5/P3X/5/5 b 1,2 3,0 a3 1 7", "a1=wall",
        "5/5/p3X/5/5/1K3/5 g 3,0 1,2 a5 1 7", "a7=wall"}}};
  for (const auto& [name, first, first_move, second, second_move] : cases) {
    const auto game =
        example_game(name, name[0] == 'h' ? RuleOptions{{"size", "5"}} : RuleOptions{});
    const States pair = {game->parse(first), game->parse(second)};
    EXPECT_EQ(but_the_side(*game, pair[0]), but_the_side(*game, pair[1])) << name;
    EXPECT_EQ(game->parse_move(pair[0], first_move), game->parse_move(pair[1], second_move));
    const PositionBatch batch = described(*game, pair);
    const std::vector<Feature> own = features_of(batch, 0);
    const std::vector<Feature> mirrored = features_of(batch, 1);
    std::set<Feature> differing(own.begin(), own.end());
    for (const Feature feature : mirrored) differing.erase(feature);
    EXPECT_EQ(own.size(), mirrored.size());
    EXPECT_EQ(differing.size(), 1) << name;  // the side to move
  }
}

TEST(GameFile, FeaturesHoldBothSidesMoves) {
  const auto game = example_game("othello");
  const PositionBatch batch = described(*game, only(game->initial_state()));
  std::array<std::vector<std::string>, 4> planes;
  for (const Feature feature : features_of(batch, 0)) {
    if (feature < 4 * 64)
      planes[feature / 64].push_back(square_name(contract::Square{feature % 8, feature % 64 / 8}));
  }
  EXPECT_EQ(join(planes[0], " "), "e4 d5");
  EXPECT_EQ(join(planes[1], " "), "d4 e5");
  EXPECT_EQ(join(planes[2], " "), "d3 c4 f5 e6");
  EXPECT_EQ(join(planes[3], " "), "e3 f4 c5 d6");
  EXPECT_EQ(example_game("hex", {{"size", "5"}})->info().feature_planes, 2);
}

// Stored models depend on all of this.
TEST(GameFile, TheNumberingAndTheFingerprintStayAsReleased) {
  const auto game = example_game("assorted");
  const GameInfo& info = game->info();
  EXPECT_EQ(formatted("{} {} {} {}", info.actions, info.features, info.planes, game->fingerprint()),
            "3469 459 14 06a023bc8b02ebff");
  Hash hash;
  const PositionBatch batch = described(*game, random_states(*game, 200));
  for (const uint32_t row : batch.all_rows()) {
    for (const Action action : batch.actions[row]) hash.add(action);
    for (const Feature feature : features_of(batch, row)) hash.add(feature);
    for (const uint8_t value : but_the_side(*game, batch.states[row])) hash.add(value);
  }
  EXPECT_EQ(hash.text(), "5158f86fac418add");
}

TEST(GameFile, ATurnOfTwoActionsCountsOnceTowardTheLimit) {
  const auto game = example_game("assorted", {{"turns", "2"}});
  EXPECT_EQ(game->text(played(*game, "a2a3")), "5/ppppp/5/5/P4/1PPPP/5 b 3,0 3,0 a3 1 0");
  EXPECT_FALSE(game->status(played(*game, "a2a3 b1=wall a6a5")).over());
  const State end = played(*game, "a2a3 b1=wall a6a5 pass");
  EXPECT_EQ(game->status(end).result, Result::kDraw);
  EXPECT_EQ(game->view(end).ending, "The turn limit was reached.");
}

TEST(GameFile, TheViewHasKindsHolesCountersAndMarks) {
  const auto game = example_game("assorted");
  const State state = game->parse("5/P4/5/X4/5/1k3/K4 b 1,2 3,0 a1 1 7");
  const View view = game->view(state);
  EXPECT_EQ(join(view.rows, "/"), "...../P..../...../X. ../...../.k.../K....");
  EXPECT_EQ(join(view.summary, " "),
            "Blue: hand 1, taken 2. Gold: hand 3, taken 0. Acted: 1. Turns left: 33. Resting: a1.");
  const MovePath path = game->path(state, game->parse_move(state, "A6 B7=King"));
  EXPECT_EQ(formatted("{} {} {} {}", path.move, path.from, path.to, path.kind),
            "a6b7=king a6 b7 king");
  EXPECT_TRUE(
      refuses([&] { game->parse("5/5/5/2P2/5/5/5 b 3,0 3,0 - 0 0"); }, "c4, which is a hole"));
  EXPECT_TRUE(refuses([&] { game->parse("5/5/5/5/5/5/5 b 4,0 3,0 - 0 0"); }, "Blue's hand,taken"));
  EXPECT_TRUE(refuses([&] { game->parse("5/5/5/5/5/5/5 b 3,0 3,0 a1,b1 0 0"); }, "resting square"));
}

TEST(GameFile, UnequalSidesAndPaddingAfterALongGrid) {
  const auto game = example_game("hunt");
  EXPECT_FALSE(survey_of(*game).colour_swap);
  EXPECT_EQ(game->perft(game->initial_state(), 2), 3 * 26);
  const State state = played(*game, "f10e9");
  EXPECT_EQ(game->text(state), "10/4F5/10/10/10/10/10/10/10/hhhhhhhhh1 h");
  EXPECT_EQ(observation(*game, state).back(), 1);  // the second player is to move
  EXPECT_EQ(game->style().stones.size(), 2);
  EXPECT_GT(check_game(*game, CheckDepth::kQuick).all_games, 3);
}

TEST(GameFile, AlphaBetaNeedsAHeuristicAndThenSolvesEndings) {
  EXPECT_TRUE(refuses([] { example_game("tiny")->make_baseline(); }, "use mcts"));
  const auto game = example_game("assorted", {{"turns", "2"}});
  const State state =
      game->parse("5/5/1p3/5/1P3/5/5 b 0,2 0,0 - 0 0");  // it must rest after a step
  const auto baseline = game->make_baseline();
  EXPECT_EQ(baseline->search(state, {.depth = 6}).score, 0);
  const State nearer = game->parse("5/5/1p3/1P3/5/5/5 b 0,2 0,0 - 0 0");
  EXPECT_EQ(baseline->search(nearer, {.depth = 6}).score, Baseline::kWin - 1);
}

TEST(GameFile, AStoredNameFindsItsBuildAndNeverAFile) {
  const auto game = example_game("tiny");
  EXPECT_EQ(find_game(game->id()), game);
  const std::string path = source_path("examples/games/starter.cpp");
  EXPECT_TRUE(refuses([&] { find_game({path, {}, ""}); }, "unknown game"));
  EXPECT_TRUE(refuses([&] { find_game({path, {}, game->fingerprint()}); }, "--game FILE"));
  EXPECT_TRUE(refuses([&] { find_game({"other", {}, "../builds/x"}); }, "--game FILE"));
  EXPECT_TRUE(refuses([&] { find_game({"tiny", {}, ""}); }, "unknown game"));

  const Warnings warnings;
  EXPECT_EQ(find_game({"tiny", {}, "0123456789abcdef"}), game);
  EXPECT_NE(warnings.text().find("rules of tiny were edited"), std::string::npos);
}

TEST(GameFile, BareCodeLosesOnlyCommentsAndSpacing) {
  for (const auto& [one, other] : {std::pair("a + b; // c\n", "a+b/* d */;"),
                                   std::pair("int\r\n\tx = 1'000; // it's", "int x=1'000;"),
                                   std::pair("a<b<c> > d; // \\\n e", "a<b<c>> d;"),
                                   std::pair("#define A \\\n  1\nA", "# define A 1 // one\n\nA")}) {
    EXPECT_EQ(bare_code(one), bare_code(other));
  }
  for (const auto& [one, other] :
       {std::pair("a b", "ab"), std::pair("a - -b", "a--b"), std::pair("\"a b\"", "\"a  b\""),
        std::pair("\"// a\"", "\"// b\""), std::pair(R"('"' "/*a*/")", R"('"' "")"),
        std::pair("R\"x(\" /*a*/ )\" )x\"", "R\"x(\" )\" )x\""), std::pair(R"("\" a")", R"("\"a")"),
        std::pair("#define F(x) x\n", "#define F (x) x\n"), std::pair("#if A\n-1", "#if A -1\n")}) {
    EXPECT_NE(bare_code(one), bare_code(other)) << one;
  }
}

TEST(GameFile, EveryValueOfACounterHasAnInputOfItsOwn) {
  const auto game = example_game("heap", {{"heap", "60"}});
  std::set<std::vector<Feature>> inputs;
  for (int left = 1; left <= 60; ++left) {
    const State state = game->parse(formatted("3 b {},0,0", left));
    inputs.insert(features_of(described(*game, only(state)), 0));
  }
  EXPECT_EQ(inputs.size(), 60);
}

TEST(GameFile, OptionsAreCheckedAndChangeTheFingerprint) {
  const auto usual = example_game("assorted");
  const auto forced = usual->with_rules({{"promotion", " Forced"}});
  EXPECT_EQ(rules_text(forced->rules()), "promotion=forced turns=40");
  EXPECT_NE(survey_of(*forced).fingerprint, survey_of(*usual).fingerprint);
  EXPECT_EQ(forced->with_rules({}), usual);
  EXPECT_TRUE(refuses([] { example_game("hex", {{"size", "20"}}); }, "from 3 to 19, not '20'"));
  EXPECT_TRUE(refuses([] { example_game("hex", {{"sise", "7"}}); }, "did you mean 'size'"));
}

TEST(GameFile, HintsReachTheSearchOnlyIfTheDescriptionGivesThem) {
  const auto marked = [](const Game& game, const char* position) {
    const State state = game.parse(position);
    uint8_t wins = 0;
    game.mark_wins_in_one(only(state), &wins);
    return wins != 0;
  };
  const auto game = example_game("hinted");
  EXPECT_EQ(std::pair(game->info().value_scale, game->info().repeats), std::pair(0.25F, false));
  EXPECT_TRUE(marked(*game, "1 b 2"));
  EXPECT_FALSE(marked(*game, "1 b 3"));
  EXPECT_FALSE(marked(*game, "1 b 0"));
  EXPECT_FALSE(marked(*example_game("hinted", {{"fault", "unasked"}}), "1 b 2"));
  const GameInfo plain = example_game("tiny")->info();
  EXPECT_EQ(std::pair(plain.value_scale, plain.repeats), std::pair(1.0F, true));
}

TEST(Check, AFalseHintIsFound) {
  const auto check = [](const char* fault) {
    check_game(*example_game("hinted", {{"fault", fault}}), CheckDepth::kQuick);
  };
  check("none");
  EXPECT_TRUE(refuses([&] { check("win"); }, "`wins_in_one` is true, and no move wins"));
  EXPECT_TRUE(refuses([&] { check("scale"); }, "value_scale must be from"));
  EXPECT_TRUE(refuses([&] { check("loop"); }, "may never end"));
}

class Mistakes : public testing::TestWithParam<std::pair<const char*, const char*>> {};

INSTANTIATE_TEST_SUITE_P(
    Check, Mistakes,
    testing::Values(std::pair("endless", "may never end"), std::pair("stuck", "there is no move"),
                    std::pair("duplicate", "duplicate move: step(b3, "),
                    std::pair("off-board", "step(d2, e3), which is off the board"),
                    std::pair("uninitialized", "`play` gives depends on uninitialized bytes"),
                    std::pair("impure", "`play` is not pure"),
                    std::pair("symmetry", "false symmetry"), std::pair("crash", "`play` crashes"),
                    std::pair("hang", "`play` never returns"),
                    std::pair("off-grid", ": the square {"),
                    std::pair("solo", "only one player ever moves"),
                    std::pair("hidden", "does not round-trip"),
                    std::pair("kind", "stone on b3 that is not among"),
                    std::pair("name", "'resign' is not among")),
    [](const auto& each) { return join(split(each.param.first, '-'), "_"); });

TEST_P(Mistakes, TheQuickCheckFindsItAndShowsAPosition) {
  try {
    check_game(*example_game("faulty", {{"fault", GetParam().first}}), CheckDepth::kQuick);
    FAIL() << "no mistake was found";
  } catch (const InputError& error) {
    const std::string message = error.what();
    EXPECT_NE(message.find(GetParam().second), std::string::npos) << message;
    EXPECT_NE(message.find("\nThe position is "), std::string::npos) << message;
  }
}

TEST(Check, SoundGamesPass) {
  for (const char* name : {"faulty", "assorted", "fal_dachai"}) {
    EXPECT_GT(check_game(*example_game(name), CheckDepth::kQuick).all_games, 3) << name;
  }
  EXPECT_TRUE(
      refuses([] { example_game("faulty", {{"fault", "size"}}); }, "files must be from 1 to 19"));
}

}  // namespace
}  // namespace stonezero
