#include "agent/ugi.h"

#include <sstream>

#include "tests/support/support.h"

namespace stonezero {
namespace {

using Lines = std::vector<std::string>;

// The replies that begin with `prefix`.
Lines talk(const std::string& name, const std::string& bot, const std::string& input,
           const std::string& prefix = "") {
  const auto game = make_game(name);
  std::istringstream in(input);
  std::stringstream out;
  serve_ugi(*game, load_bot(game, bot), in, out);
  Lines lines;
  for (std::string line; std::getline(out, line);) {
    if (line.starts_with(prefix)) lines.push_back(line);
  }
  return lines;
}

std::string tiny_bot() { return source_path("tests/data/formats/v1/stones.safetensors"); }

TEST(Ugi, Handshake) {
  const Lines lines = talk("stones", "random", "ugi\r\n\nisready\nquit\nisready\n");
  ASSERT_EQ(lines.size(), 5U);
  EXPECT_TRUE(lines[0].starts_with("id name StoneZero") && lines[1].starts_with("id author "));
  EXPECT_EQ(Lines(lines.begin() + 2, lines.end()),
            (Lines{"option name Hash type spin default 512 min 8 max 32768", "ugiok", "readyok"}));
}

TEST(Ugi, QueriesFollowAChain) {
  const std::string start = "position fen 7/7/4W2/3W3/3R3/7/7 r 0,7,0 0,6,0 - 0 moves d3xd4";
  const std::string queries =
      "\nquery p1turn\nquery gameover\nquery result\nquery moves\nquery fen\n";
  EXPECT_EQ(talk("fal-dachai", "random", start + queries),
            (Lines{"response true", "response false", "response none", "response d5xe5 stop",
                   "response 7/7/3RW2/7/7/7/7 r 0,7,0 0,7,0 d5 0"}));
  EXPECT_EQ(
      talk("fal-dachai", "random", start + " d5xe5" + queries + "go\n"),
      (Lines{"response false", "response true", "response p1win", "response",
             "response 7/7/5R1/7/7/7/7 w 0,7,0 0,8,0 - 1", "info string error the game is over"}));
}

TEST(Ugi, ARefusedLineChangesNothing) {
  for (const std::string bad :
       {"position startpos moves 1 9", "position fen 7/7 x", "position", "position startpos 4",
        "go nodes", "go nodes -1", "go movetime soon", "go quickly", "query", "setoption name A",
        "setoption name Hash value 7", "?"}) {
    const Lines lines =
        talk("connect-four", "random", "position startpos moves 4\n" + bad + "\nquery fen");
    ASSERT_EQ(lines.size(), 2U) << bad;
    EXPECT_TRUE(lines[0].starts_with("info string error ")) << bad;
    EXPECT_EQ(lines[1], "response 7/7/7/7/7/3X3 o") << bad;
  }
}

TEST(Ugi, NodesAreSimulations) {
  const Lines lines = talk("stones", tiny_bot(), "go nodes 123\n");
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_NE(lines[0].find(" nodes 123 "), std::string::npos) << lines[0];
  EXPECT_EQ(words(lines[1]).size(), 2U);
}

TEST(Ugi, EveryKindOfLimitGivesOneMove) {
  const std::string input =
      "go movetime 5\ngo depth 2\ngo nodes 0\ngo p1time 100 p2time 100 p1inc 1 p2inc 1\n"
      "go p1time -5\ngo infinite\n";
  for (const std::string& bot : {tiny_bot(), std::string("alphabeta"), std::string("random")}) {
    EXPECT_EQ(talk("stones", bot, input, "bestmove ").size(), 6U) << bot;
  }
}

TEST(Ugi, AnEndlessSearchAnswersIsreadyAndHoldsItsMoveUntilStop) {
  const Lines lines = talk("stones", "random", "go infinite\nisready\nisready\nstop\nstop\n");
  ASSERT_EQ(lines.size(), 4U);
  EXPECT_EQ(lines[1], "readyok");
  EXPECT_TRUE(lines[3].starts_with("bestmove "));
}

TEST(Ugi, AThousandGoStopPairsGetOneMoveEach) {
  const std::string input = join(Lines(1000, "go infinite\nstop"), "\n");
  for (const std::string& bot : {tiny_bot(), std::string("alphabeta")}) {
    EXPECT_EQ(talk("stones", bot, input, "bestmove ").size(), 1000U);
  }
}

TEST(Ugi, TheTreeIsKeptUntilANewGame) {
  EXPECT_EQ(talk("stones", tiny_bot(), "go nodes 50\ngo nodes 9\nuginewgame\ngo nodes 9\n",
                 "info string"),
            Lines{"info string reused 50 nodes"});
}

TEST(Ugi, QuittingInMidSearchReturnsEveryTime) {
  for (int round = 0; round < 100; ++round) {
    EXPECT_EQ(talk("stones", tiny_bot(), "go movetime 100000000\nquit\n", "bestmove ").size(), 1U);
  }
}

}  // namespace
}  // namespace stonezero
