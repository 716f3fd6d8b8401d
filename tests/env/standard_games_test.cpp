// The library's games, and what the header has for them: repetition, piles and fractions.
#include "env/files/standard_games.h"

#include <set>

#include "env/check/check.h"
#include "env/derived/derived_game.h"
#include "env/picture.h"
#include "env/rules/mistake.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

State after_line(const Game& game, State state, const std::string& moves) {
  for (const auto move : words(moves)) state = game.after(state, game.parse_move(state, move));
  return state;
}

bool can_play(const Game& game, StateRef state, const std::string& move) {
  return std::ranges::count(game.legal_moves(state), move) > 0;
}

class StandardGame : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Check, StandardGame, testing::ValuesIn(standard_names()),
                         [](const auto& each) { return join(split(each.param, '-'), "_"); });

TEST_P(StandardGame, IsItsFileAsCompiled) {
  const auto row = [](const Game& game) {
    Survey survey = dynamic_cast<const DerivedGame&>(game).survey();
    const std::string code = std::exchange(survey.edition.code, "");
    return formatted("Row{{{:?}, {:?}, {:?}}},", game.info().name, code, survey.encode());
  };
  const auto linked = make_game(GetParam());
  const auto compiled = example_game(join(split(GetParam(), '-'), "_"));
  EXPECT_TRUE(linked->is_standard() && !compiled->is_standard());
  EXPECT_TRUE(row(*linked) == row(*compiled)) << "standard_games.cpp needs " << row(*compiled);
  EXPECT_EQ(survey_game(linked->book()).fingerprint, compiled->fingerprint());
  EXPECT_GT(check_game(*linked, CheckDepth::kQuick).all_games, 3);
}

TEST(Library, EachLoadedGameHasOnlyItsOwnFormsOfMove) {
  EXPECT_EQ(example_game("breakthrough")->book().table().forms, abi::kSteps);
  EXPECT_EQ(example_game("hex")->book().table().forms, abi::kPlaces);
}

TEST(Chance, RandomSetUpsAreSpreadOverAWholeGame) {
  const auto pig = make_game("pig");
  Random random(1);
  std::array<int, 5> by_fifth{};  // of the leader's way to 100
  for (int i = 0; i < 500; ++i) {
    const State state = pig->random_setup(random);
    ASSERT_FALSE(pig->status(state).over());
    const std::string text = pig->text(state);
    const auto fields = words(text);
    const auto bank = [&](int seat) { return std::stoi(std::string(fields[2 + seat])); };
    ++by_fifth.at(std::max(bank(0), bank(1)) / 20);
  }
  for (const int seen : by_fifth) EXPECT_GT(seen, 50);
}

TEST(Chance, ADrawGivesWhatTheListWouldAsDoesAnEarlierBuild) {
  for (const char* name : {"pig", "backgammon", "2048"}) {
    const auto game = make_game(name);
    abi::Table earlier = game->book().table();
    earlier.version = 3;
    earlier.draw = nullptr;
    const RuleBook listing(earlier, {});
    Random random(1);
    int draws = 0;
    for (State state = game->initial_state(); !game->status(state).over();
         state = game->after(state, game->random_action(state, random))) {
      if (!game->status(state).chance) continue;
      for (const double share : {0.0, 0.5, 0.9, random.fraction(), 1 - 0x1p-53}) {
        abi::Move drawn;
        abi::Move listed;
        game->book().draw(only(state), &share, 64, &drawn);
        listing.draw(only(state), &share, 64, &listed);
        ASSERT_EQ(drawn.kind, listed.kind) << game->text(state) << " at " << share;
        ++draws;
      }
    }
    EXPECT_GT(draws, 50);
  }
}

TEST(Chance, ADrawRefusesAnUnsoundListWhicheverOutcomeItMeets) {
  const abi::Table& table = example_game("loaded")->book().table();
  const auto draw = [&](const char* fault, int most) {
    const RuleBook book(table, {{"fault", fault}});
    const State rolling = book.after(book.initial(), book.moves(book.initial())[0]);
    const double share = 0.5;
    abi::Move outcome;
    book.draw(only(rolling), &share, most, &outcome);
    return outcome.kind;
  };
  EXPECT_EQ(draw("none", 6), 4);
  EXPECT_THROW(draw("none", 5), GameMistake);
  EXPECT_THROW(draw("weight", 8), GameMistake);
  EXPECT_THROW(draw("number", 8), GameMistake);
}

TEST(Library, ChessHasTheUsualPerftCounts) {
  const auto chess = make_game("chess");
  const auto perft = [&](const char* fen, int depth) {
    return chess->perft(chess->parse(fen), depth);
  };
  EXPECT_EQ(chess->perft(chess->initial_state(), 5), 4'865'609);
  EXPECT_EQ(perft("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4),
            4'085'603);
  EXPECT_EQ(perft("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 5), 674'624);
  EXPECT_EQ(perft("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 4), 422'333);
  EXPECT_EQ(perft("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4), 2'103'487);
}

TEST(Library, AFenIsCheckedFieldByField) {
  const auto chess = make_game("chess");
  EXPECT_EQ(chess->text(after_line(*chess, chess->initial_state(), "e2e4 a7a6 e4e5 d7d5")),
            "rnbqkbnr/1pp1pppp/p7/3pP3/8/8/PPPP1PPP/RNBQKBNR w KQkq d6 0 3");
  for (const auto& [fen, cause] : {std::pair("4k3/8/8/8/8/8/8/4K3 w", "six fields"),
                                   {"4k3/8/8/8/8/8/4K3 w - -", "8 ranks"},
                                   {"4k3/8/8/8/8/8/8/4K4 w - -", "counts of its empty"},
                                   {"4k3/8/8/8/8/8/8/4K3 x - -", "w or b"},
                                   {"4k3/8/8/8/8/8/8/4K3 w - e4", "en passant"},
                                   {"4k3/8/8/8/8/8/8/4K3 w - - -1 1", "numbers"},
                                   {"8/8/8/8/8/8/8/4K3 w - -", "one king"},
                                   {"4k3/8/8/8/8/8/4R3/4K3 w - -", "in check"}}) {
    EXPECT_TRUE(refuses([&] { chess->parse(fen); }, cause)) << fen;
  }
}

TEST(Repetition, TheThirdTimeDrawsAndThePositionsTextStaysPlain) {
  const auto chess = make_game("chess");
  const State before =
      after_line(*chess, chess->initial_state(), "e2e3 g8f6 g1f3 f6g8 f3g1 g8f6 g1f3 f6g8");
  EXPECT_FALSE(chess->status(before).over());
  const State third = after_line(*chess, before, "f3g1");
  EXPECT_EQ(chess->status(third).result, Result::kDraw);
  EXPECT_EQ(chess->view(third).ending, "The position has come up three times.");
  EXPECT_EQ(chess->text(third), "rnbqkbnr/pppppppp/8/8/8/4P3/PPPP1PPP/RNBQKBNR b KQkq - 8 5");
  EXPECT_FALSE(chess->status(chess->parse(chess->text(third))).over());
  EXPECT_EQ(chess->parse(chess->text_with_history(third)), third);
  const State cleared = after_line(*chess, before, "a2a3");
  EXPECT_EQ(chess->parse(chess->text(cleared)), cleared);
  // A lost right to castle makes another position.
  const std::string to_and_fro = "h1h2 g8f6 h2h1 f6g8 ";
  EXPECT_FALSE(chess
                   ->status(after_line(*chess, chess->initial_state(),
                                       "h2h3 a7a6 " + to_and_fro + to_and_fro))
                   .over());
}

// The reference keeps every board, and tries every move of the bare position.
TEST(Repetition, SuperkoAgreesWithAListOfEveryBoard) {
  const auto go = make_game("go", {{"size", "3"}});
  const auto board = [&](StateRef state) { return go->view(state).rows; };
  Random random(1);
  int forbidden = 0;
  for (int number = 0; number < 1500; ++number) {
    State state = go->initial_state();
    std::set seen = {board(state)};
    while (!go->status(state).over()) {
      const State bare = go->without_history(state);
      std::vector<Action> allowed = go->legal_actions(bare);
      const size_t dropped = std::erase_if(allowed, [&](Action action) {
        return go->move_text(bare, action) != "pass" &&
               seen.contains(board(go->after(bare, action)));
      });
      ASSERT_EQ(go->legal_actions(state), allowed) << go->text_with_history(state);
      const PositionBatch both = described(*go, States{state, bare});
      ASSERT_EQ(both.keys[0] != both.keys[1], dropped > 0);
      forbidden += static_cast<int>(dropped);
      state = go->after(state, go->random_action(state, random));
      seen.insert(board(state));
    }
  }
  EXPECT_GT(forbidden, 20);
  EXPECT_EQ(make_game("go")->info().symmetries, 8);
}

TEST(Repetition, AHistoryReachesBackAsFarAsDeclared) {
  const std::string line = "a1b1 c2b2 b1a1";
  const auto whole = example_game("towers");
  EXPECT_FALSE(can_play(*whole, after_line(*whole, whole->initial_state(), line), "b2c2"));
  const auto brief = example_game("towers", {{"history", "2"}});
  const State state = after_line(*brief, brief->initial_state(), line);
  EXPECT_TRUE(can_play(*brief, state, "b2c2"));
  EXPECT_TRUE(brief->text_with_history(state).ends_with(" 1 moves c2b2 b1a1"));
  EXPECT_EQ(brief->parse(brief->text_with_history(state)), state);
  EXPECT_TRUE(refuses([&] { brief->parse("B1W/B1W b - 0 moves a1c1"); }, "'a1c1' is illegal"));
}

TEST(Repetition, APlayerWhoseEveryMoveIsForbiddenLoses) {
  const auto game = example_game("towers");
  Random random(1);
  int stuck = 0;
  for (int number = 0; number < 2000; ++number) {
    State state = game->parse("B2/2W b - 0");
    Player mover{};
    while (!game->status(state).over()) {
      mover = game->status(state).player;
      const std::vector<Action> legal = game->legal_actions(state);
      state = game->after(state, legal[random.below(static_cast<int>(legal.size()))]);
    }
    if (game->view(state).ending != "Every move would repeat a position.") continue;
    ++stuck;
    ASSERT_EQ(game->status(state).result, win_for(other(mover)));
  }
  EXPECT_GT(stuck, 0);
}

TEST(Piles, TheyAreWrittenDrawnAndSeenExactly) {
  const auto kalah = make_game("kalah");
  EXPECT_EQ(kalah->text(kalah->initial_state()), "1(4)(4)(4)(4)(4)(4)1/1(4)(4)(4)(4)(4)(4)1 s");
  std::set<std::vector<Feature>> inputs;
  for (int seeds = 1; seeds <= 47; ++seeds) {
    const State state = kalah->parse(formatted("1(1)6/1({})6 s", seeds));
    inputs.insert(features_of(described(*kalah, only(state)), 0));
    std::vector<uint8_t> planes(kalah->info().observation_size());
    kalah->observe(only(state), planes.data());
    ASSERT_EQ(planes[(2 * 16) + 1], seeds);
  }
  EXPECT_EQ(inputs.size(), 47);
  EXPECT_TRUE(refuses([&] { kalah->parse("1(49)6/1(1)6 s"); }, "a count up to 48"));
  EXPECT_TRUE(refuses([&] { kalah->parse("1(4/1(1)6 s"); }, "lacks a ')'"));

  const auto towers = example_game("towers");
  const State state = towers->parse("(BW2)1W/(1)1B w a1 3");
  EXPECT_EQ(towers->text(state), "(BW2)1W/(1)1B w a1 3");
  EXPECT_TRUE(picture(*towers, state).starts_with("  2   BW2    .    W\n  1     1    .    B\n"));
  EXPECT_NE(features_of(described(*towers, only(state)), 0),
            features_of(described(*towers, only(towers->parse("(BB2)1W/(1)1B w a1 3"))), 0));
  ASSERT_EQ(towers->info().symmetries, 4);
  State image = state;
  towers->transform(only_mutable(image), std::array<uint8_t, 1>{1}.data());
  EXPECT_EQ(towers->text(image), "(1)1B/(BW2)1W w a2 3");
}

TEST(Check, FindsFalseHintsOfRepetitionAndPilesOutOfRange) {
  for (const auto& [fault, cause] : {std::pair("irreversible", "came again"),
                                     {"stays", "stones_stay is false"},
                                     {"count", "over most_count"},
                                     {"tall", "no room in tallest_stack"},
                                     {"look", "look must be one of"}}) {
    EXPECT_TRUE(refuses(
        [&] { check_game(*example_game("towers", {{"fault", fault}}), CheckDepth::kQuick); },
        cause));
  }
}

TEST(Library, OptionsMayBeFractionsAndFlags) {
  const auto go = make_game("go", {{"size", "3"}, {"komi", "9.0"}});
  EXPECT_EQ(go->rules().at("komi"), "9");
  EXPECT_EQ(go->status(after_line(*go, go->initial_state(), "b2 pass pass")).result, Result::kDraw);
  EXPECT_TRUE(refuses([] { make_game("go", {{"komi", "7,5"}}); }, "such as 7.5, not '7,5'"));
  EXPECT_TRUE(refuses([] { make_game("hex", {{"swap", "maybe"}}); }, "on or off"));
  const auto hex = make_game("hex", {{"size", "3"}, {"swap", "True"}});
  EXPECT_EQ(hex->text(after_line(*hex, hex->initial_state(), "b1 swap")), "3/W2/3 b");
}

TEST(Library, HiddenBookkeepingIsInNoView) {
  const auto chess = make_game("chess");
  const View view = chess->view(chess->initial_state());
  EXPECT_TRUE(view.marks.empty() && view.counters.empty() && view.summary.empty());
}

}  // namespace
}  // namespace stonezero
