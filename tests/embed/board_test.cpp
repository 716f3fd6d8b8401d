#include <set>

#include "tests/embed/c_api_fixture.h"

namespace stonezero {
namespace {

std::string text(stonezero_square square) {
  return square.present != 0 ? formatted("{},{}", square.file, square.rank) : "-";
}

std::string squares(const stonezero_game* game, const char* move) {
  const stonezero_path* path = stonezero_game_path(game, move);
  if (path == nullptr) return stonezero_error();
  return formatted("{} {} {}", path->from_hand != 0 ? "hand" : text(path->from), text(path->over),
                   text(path->to));
}

TEST_F(CApi, ABoardHasItsStonesCountersAndMarks) {
  open("fal-dachai");
  ASSERT_EQ(stonezero_game_set_position(game, "7/7/4W2/3W3/3R3/7/7 r 1,6,0 2,3,1 - 10"), 0);
  ASSERT_EQ(stonezero_game_play(game, "d3xd4"), 0);
  const stonezero_board& board = *stonezero_game_board(game);
  EXPECT_EQ(formatted("{} {} {} {}x{} {} {} '{}'", board.title, board.players[0], board.players[1],
                      board.files, board.ranks, board.hexagonal, board.turns_left, board.ending),
            "Fal Dachai Red White 7x7 0 190 ''");
  std::string seen;
  for (int cell = 0; cell < 49; ++cell) {
    const stonezero_cell& each = *stonezero_game_cell(game, cell % 7, cell / 7);
    if (each.content == STONEZERO_EMPTY && each.player == -1 && *each.marks == 0) continue;
    seen += formatted("{},{} {} '{}';", cell % 7, cell / 7, each.player, each.marks);
  }
  for (int index = 0; index < board.counter_count; ++index) {
    const stonezero_counter& each = *stonezero_game_counter(game, index);
    seen += formatted("{} {} {};", each.name, each.values[0], each.values[1]);
  }
  EXPECT_EQ(seen, "3,4 0 'chain';4,4 1 '';hand 1 2;bank 6 4;home 0 1;");
  EXPECT_TRUE(failed(stonezero_game_cell(game, 7, 0) == nullptr, "file must be from 0 to 6"));
  EXPECT_TRUE(failed(stonezero_game_cell(game, 0, -1) == nullptr, "rank must be from 0 to 6"));
  EXPECT_TRUE(failed(stonezero_game_counter(game, 3) == nullptr, "no counter 3: there are 3"));
  EXPECT_TRUE(failed(stonezero_game_board(nullptr) == nullptr, "game is NULL"));
}

TEST_F(CApi, DiceAreRolledByTheCallerAndEverySeatIsPaid) {
  game_owner.reset(stonezero_game_new("pig", "players=3 goal=4"));
  game = game_owner.get();
  bot_owner.reset(stonezero_bot_built_in(game, "mcts"));
  bot = bot_owner.get();
  ASSERT_EQ(stonezero_bot_set_limits(bot, 200, 0), 0);
  EXPECT_EQ(stonezero_game_player_count(game), 3);
  EXPECT_STREQ(stonezero_game_player_name(game, 2), "Green");
  EXPECT_TRUE(failed(stonezero_game_player_name(game, 3) == nullptr, "no player 3"));
  EXPECT_TRUE(failed(stonezero_game_probability(game, 0) == -1, "no outcome of chance is due"));
  for (const char* move : {"hold", "roll", "2", "hold", "roll"}) stonezero_game_play(game, move);
  EXPECT_EQ(stonezero_game_outcome_due(game), 1);
  EXPECT_EQ(stonezero_game_path(game, "4")->action, -1);
  EXPECT_TRUE(failed(stonezero_game_probability(game, 6) == -1, "no outcome 6"));
  EXPECT_TRUE(failed(stonezero_bot_choose(bot, game, nullptr) == nullptr, "nobody has a move"));

  ASSERT_EQ(stonezero_game_play(game, "4"), 0);
  EXPECT_EQ(stonezero_game_outcome_due(game), 0);
  ASSERT_STREQ(stonezero_bot_choose(bot, game, nullptr), "hold");
  EXPECT_EQ(stonezero_bot_analysis(bot)->payoffs[2], 1);
  ASSERT_EQ(stonezero_game_play(game, "hold"), 0);
  const stonezero_counter& banked = *stonezero_game_counter(game, 0);
  EXPECT_EQ(formatted("{} {} {}", banked.values[1], banked.by_player[1], banked.by_player[2]),
            "2 2 4");
  EXPECT_EQ(stonezero_game_result(game), STONEZERO_THIRD_WINS);
  const double* payoffs = stonezero_game_payoffs(game);
  EXPECT_EQ(std::vector(payoffs, payoffs + 3), (std::vector<double>{0, 0, 1}));
}

TEST_F(CApi, ASoloGameHasOneNameAndAScore) {
  open("2048");
  EXPECT_STREQ(stonezero_game_board(game)->players[1], "");
  for (int index = 0; index < stonezero_game_move_count(game); ++index) {
    const bool four = std::string_view(stonezero_game_move(game, index)).ends_with('4');
    EXPECT_NEAR(stonezero_game_probability(game, index), (four ? 0.1 : 0.9) / 16, 1e-9);
  }
  while (stonezero_game_play(game, stonezero_game_move(game, 0)) == 0) {
  }
  EXPECT_EQ(stonezero_game_result(game), STONEZERO_OVER);
  EXPECT_GT(stonezero_game_payoffs(game)[0], 0);
  EXPECT_EQ(stonezero_game_payoffs(game)[0], stonezero_game_counter(game, 0)->by_player[0]);
}

TEST_F(CApi, ADuelsAnalysisHasPayoffsBySeat) {
  ASSERT_EQ(stonezero_game_set_position(game, "7/7/7/7/XX5/OOO1XX1 o"), 0);
  ASSERT_STREQ(stonezero_bot_choose(bot, game, nullptr), "4");
  const double* payoffs = stonezero_bot_analysis(bot)->payoffs;
  EXPECT_EQ(std::vector(payoffs, payoffs + 2), (std::vector<double>{0, 1}));
}

TEST_F(CApi, AMoveHasItsSquaresAndAGameItsEnding) {
  EXPECT_EQ(squares(game, "4"), "- - 3,0");
  open("fal-dachai");
  ASSERT_EQ(stonezero_game_set_position(game, "7/7/7/WR5/7/7/6W r 1,4,2 2,4,0 - 0"), 0);
  const stonezero_path* first = stonezero_game_path(game, "b4c6");
  EXPECT_EQ(squares(game, "b4c6"), "1,3 - 2,5");
  EXPECT_EQ(squares(game, "@d1"), "hand - 3,0");
  EXPECT_EQ(squares(game, "pass"), "- - -");
  EXPECT_EQ(squares(game, "b4xa4"), "1,3 0,3 -1,3");
  EXPECT_TRUE(failed(stonezero_game_path(game, "b4b5") == nullptr, "b4b5"));
  EXPECT_EQ(text(first->to), "2,5");
  ASSERT_EQ(stonezero_game_play(game, "b4xa4"), 0);
  EXPECT_STREQ(stonezero_game_board(game)->ending, "Red has three stones home.");
}

TEST_F(CApi, AGameFileHasItsHolesKindsAndSharedCounters) {
  example_game("assorted");  // for the tests' cache
  open(source_path("tests/data/games/assorted.cpp"));
  EXPECT_EQ(stonezero_game_cell(game, 2, 3)->content, STONEZERO_HOLE);
  EXPECT_STREQ(stonezero_game_cell(game, 4, 5)->kind, "pawn");
  EXPECT_STRNE(stonezero_game_cell(game, 4, 5)->colour, stonezero_game_cell(game, 4, 1)->colour);
  int index = 0;
  const auto tried = [&] { return stonezero_game_path(game, stonezero_game_move(game, index)); };
  while (tried() != nullptr && std::string_view(tried()->kind) != "wall") ++index;
  ASSERT_NE(tried(), nullptr);
  const stonezero_square to = tried()->to;
  ASSERT_EQ(stonezero_game_play(game, stonezero_game_move(game, index)), 0);
  const stonezero_cell& wall = *stonezero_game_cell(game, to.file, to.rank);
  EXPECT_EQ(std::pair(wall.content, wall.player), std::pair(int{STONEZERO_STONE}, -1));
  const stonezero_counter& acted = *stonezero_game_counter(game, 2);
  EXPECT_EQ((std::array{acted.shared, acted.values[0], acted.values[1]}), (std::array{1, 1, 1}));
}

TEST_F(CApi, UndoGoesBackToThePositionThatWasSet) {
  stonezero_game_play(game, "1");
  stonezero_game_set_position(game, "7/7/7/7/OO5/XXX4 o");
  std::vector<std::string> positions;
  for (const char* move : {"3", "4"}) {
    positions.emplace_back(stonezero_game_position(game));
    ASSERT_EQ(stonezero_game_play(game, move), 0);
  }
  ASSERT_EQ(stonezero_game_play(game, "5"), -1);
  for (; !positions.empty(); positions.pop_back()) {
    EXPECT_EQ(stonezero_game_board(game)->moves_played, std::ssize(positions));
    ASSERT_EQ(stonezero_game_undo(game), 0);
    EXPECT_EQ(stonezero_game_position(game), positions.back());
    EXPECT_EQ(stonezero_game_move_count(game), 7);
    EXPECT_STREQ(stonezero_game_board(game)->ending, "");
  }
  EXPECT_TRUE(failed(stonezero_game_undo(game) == -1, "no move to undo"));
}

TEST_F(CApi, FeaturesAndActionsAreThoseThatANetSees) {
  open("stones");
  const auto rules = make_game("stones");
  const int count = stonezero_game_features(game, nullptr, 0);
  ASSERT_EQ(count, rules->info().features);
  std::vector<float> features(count, 7);
  for (const State state : random_states(*rules, 5)) {
    stonezero_game_set_position(game, rules->text(state).c_str());
    ASSERT_EQ(stonezero_game_features(game, features.data(), features.size()), count);
    NumberLists lists(rules->info().max_features, 1);
    rules->list_features(only(state), std::array{0U}, lists);
    const std::set<int> on(lists[0].begin(), lists[0].end());
    for (int i = 0; i < count; ++i) ASSERT_EQ(features[i], on.contains(i) ? 1 : 0);
    const char* move = stonezero_game_move(game, 0);
    EXPECT_EQ(stonezero_game_path(game, move)->action, rules->parse_move(state, move));
  }
  EXPECT_TRUE(failed(stonezero_game_features(game, features.data(), 5) == -1, "room for 5"));
}

}  // namespace
}  // namespace stonezero
