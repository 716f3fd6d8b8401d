#include "agent/arena/record_file.h"

#include "core/os/files.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

// A game with no moves, which is known by its first player's name.
std::string line(const std::string& name) {
  const auto game = make_game("connect-four");
  GameRecord record;
  record.players = {name, "b"};
  record.start = game->initial_state();
  return record_line(*game, record);
}

std::string first_player(const std::string& bytes, size_t number) {
  return decode_record(bytes, number).record.players[0];
}

TEST(RecordFile, DamageCostsOneGameAndIsReported) {
  std::vector<std::string> damages = {"notes\n",
                                      "42\n",
                                      "#" + line("x").substr(1),
                                      "[" + line("x").substr(1),
                                      "{}\n",
                                      std::string(30, '\0') + "\n"};
  for (size_t size = 1; size < line("x").size() - 1; ++size) {
    damages.push_back(line("x").substr(0, size) + "\n");
    damages.push_back(line("x").substr(0, size));  // the next game is on the same line
    damages.push_back(line("x").substr(size));
  }
  for (const std::string& damage : damages) {
    const std::string file = line("one") + damage + line("three") + line("four");
    const StoredRecord first = decode_record(file, 1);
    ASSERT_EQ(first.damage, "1 of its 4 entries is damaged, at line 2") << damage;
    ASSERT_EQ(first_player(file, 3) + first_player(file, 4), "threefour") << damage;
    ASSERT_TRUE(refuses([&] { decode_record(file, 2); }, "game 2"));
    ASSERT_TRUE(refuses([&] { decode_record(file, 5); }, "is damaged"));
  }
}

TEST(RecordFile, ADamagedLineEndCostsNoGame) {
  std::string file = line("one") + line("two");
  file[line("one").size() - 1] = '\0';
  EXPECT_EQ(first_player(file, 2), "two");
  EXPECT_NE(decode_record(file, 2).damage, "");
}

TEST(RecordFile, CommentsAndFencesAreNoGames) {
  const StoredRecord stored = decode_record("# mine\n```json\n" + line("one") + "```\n", 1);
  EXPECT_EQ(std::pair(stored.games_in_file, stored.damage), std::pair(size_t{1}, std::string()));
}

TEST(RecordFile, AListThatIsCutShortSaysSo) {
  const std::string list = "[" + line("one") + "," + line("two");
  EXPECT_EQ(decode_record(list + "]", 2).damage, "");
  EXPECT_EQ(decode_record(list, 2).damage, "its list of games is cut short");
}

TEST(RecordFile, AByteOrderMarkIsNoDamage) {
  const std::string name = "\u00E9\u20AC\U0001F600";
  const std::string file = "\xEF\xBB\xBF" + line(name);
  EXPECT_EQ(first_player(file, 1), name);
  EXPECT_EQ(decode_record(file, 1).damage, "");
}

TEST(RecordFile, GamesAreAddedAfterAnyTornLine) {
  const TemporaryFolder folder;
  const StoredRecord added = decode_record(line("added"), 1);
  for (const std::string& whole : {std::string(), line("one")}) {
    for (const size_t size : {3, 60}) {
      write_file_atomically(folder / "games", whole + line("torn").substr(0, size));
      const Warnings warnings;
      RecordWriter(folder / "games").add(*added.game, added.record);
      EXPECT_NE(warnings.text().find("is damaged"), std::string::npos);
      EXPECT_TRUE(read_file(folder / "games", 1000).ends_with("\n" + line("added")));
    }
  }
}

TEST(MoveList, APlainOrNumberedListIsAGame) {
  const auto chess = make_game("chess");
  for (const char* text : {"f2f3 e7e5 g2g4 d8h4", "1. f2f3 e7e5\r\n2. g2g4?? d8h4# 0-1\r\n",
                           "\xEF\xBB\xBF# Fool's mate\n1.F2F3 1...e7e5\r2)g2g4, d8h4;"}) {
    const StoredRecord stored = decode_record(text, 1, chess);
    EXPECT_EQ(stored.record.actions.size(), 4) << text;
    EXPECT_EQ(stored.record.result, Result::kSecondWins);
  }
  EXPECT_EQ(decode_record("1. 4 4 2. 1 2", 1, make_game("connect-four")).record.actions.size(), 4);
  EXPECT_EQ(decode_record("e2e4 1-0", 1, chess).record.ending, "resignation");
}

TEST(MoveList, RefusalsNameTheFormatOrTheLine) {
  for (const auto& [text, cause] : {std::pair("(;GM[1];B[ee])", "it is in SGF"),
                                    {"[Event \"?\"]\n\n1. e4", "it is in PGN"},
                                    {"e2e4\n1... e5", "line 2: 'e5' is not a legal move of chess"},
                                    {"f2f3 e7e5 g2g4 d8h4 a2a3", "after the end"},
                                    {"f2f3 e7e5 g2g4 d8h4 1-0", "but its moves give p2win"}}) {
    EXPECT_TRUE(refuses([&] { decode_record(text, 1, make_game("chess")); }, cause));
  }
}

}  // namespace
}  // namespace stonezero
