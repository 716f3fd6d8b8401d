#include "agent/ugi/ugi.h"

#include <set>
#include <sstream>

#include "agent/bot_names.h"
#include "agent/ugi/ugi_limits.h"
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

// The first word of each reply but `info`.
std::string replies(const std::string& bot, const std::string& input) {
  Lines firsts;
  for (const std::string& line : talk("stones", bot, input)) {
    if (!line.starts_with("info ")) firsts.emplace_back(words(line)[0]);
  }
  return join(firsts, " ");
}

TEST(Ugi, Handshake) {
  const Lines lines = talk("stones", "random", "ugi\r\n\nisready\nquit\nisready\n");
  ASSERT_EQ(lines.size(), 11U);
  EXPECT_TRUE(lines[0].starts_with("id name StoneZero") && lines[1].starts_with("id author "));
  EXPECT_EQ(Lines(lines.begin() + 2, lines.end()),
            (Lines{"option name Hash type spin default 512 min 8 max 32768",
                   "option name Level type spin default 0 min 0 max 6",
                   "option name MultiPV type spin default 1 min 1 max 256",
                   "option name Threads type spin default 1 min 1 max 1024",
                   "option name Exploration type string default 0.8",
                   "option name FpuReduction type string default 0.2",
                   "option name PolicyTemperature type string default 2.5", "ugiok", "readyok"}));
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
        "go nodes", "go nodes -1", "go movetime soon", "setoption name Level value 7", "query",
        "setoption name A", "setoption name Hash value 7", "setoption name Threads value 0",
        "setoption name Threads value 2", "setoption name Exploration value much", "?"}) {
    const Lines lines =
        talk("connect-four", "random", "position startpos moves 4\n" + bad + "\nquery fen");
    ASSERT_EQ(lines.size(), 2U) << bad;
    EXPECT_TRUE(lines[0].starts_with("info string error ")) << bad;
    EXPECT_EQ(lines[1], "response 7/7/7/7/7/3X3 o") << bad;
  }
}

TEST(Ugi, NodesAreSimulations) {
  const Lines lines = talk("stones", tiny_bot(), "go nodes 123\n");
  ASSERT_GE(lines.size(), 2U);
  EXPECT_NE(lines[lines.size() - 2].find(" nodes 123 "), std::string::npos);
  EXPECT_EQ(words(lines.back()).size(), 2U);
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
  EXPECT_EQ(replies("random", "go infinite\nisready\nisready\nstop\nstop\n"),
            "readyok readyok bestmove");
}

TEST(Ugi, CommandsThatWaitForASearchDelayNoAnswer) {
  const std::string busy =
      "go movetime 100000000\nuginewgame\nsetoption name Hash value 8\n"
      "go movetime 100000000\nisready\n";
  EXPECT_EQ(replies("alphabeta", busy + "stop\nisready\n"), "readyok bestmove bestmove readyok");
  EXPECT_EQ(replies("alphabeta", busy + "quit\n"), "readyok bestmove bestmove");
}

TEST(Ugi, SearchMovesLimitsEveryKindOfBotAndIsThenForgotten) {
  // Column 4 wins at once.
  const std::string position = "position startpos moves 4 1 4 1 4 2\n";
  for (const std::string& bot :
       Lines{"alphabeta", "mcts", source_path("models/connect-four.safetensors")}) {
    const Lines moves =
        talk("connect-four", bot,
             position + "go searchmoves 7 nodes 500\ngo nodes 500\ngo nodes 500 searchmoves 6 4\n",
             "bestmove");
    EXPECT_EQ(moves, (Lines{"bestmove 7", "bestmove 4", "bestmove 4"})) << bot;
  }
  EXPECT_EQ(talk("connect-four", "random", "go searchmoves 2\n", "bestmove"), Lines{"bestmove 2"});
  EXPECT_EQ(talk("connect-four", "mcts", "go searchmoves 9\n", "info string error illegal").size(),
            1);
}

TEST(Ugi, MultiPvGivesSoManyLinesOfDifferentMoves) {
  const Lines lines = talk("connect-four", source_path("models/connect-four.safetensors"),
                           "setoption name MultiPV value 7\ngo nodes 20\n");
  ASSERT_GE(lines.size(), 8);
  std::set<char> firsts;
  for (size_t rank = 1; const std::string& line : std::span(lines).last(8).first(7)) {
    EXPECT_NE(line.find(formatted(" multipv {} ", rank++)), std::string::npos);
    EXPECT_NE(line.find(" nodes 20 "), std::string::npos);
    firsts.insert(line[line.find(" pv ") + 4]);
  }
  EXPECT_EQ(firsts.size(), 7);
}

TEST(Ugi, ItAnswersAsAChessEngine) {
  const Lines lines = talk("chess", "alphabeta",
                           "uci\nucinewgame\nposition fen 7k/8/8/8/8/8/R7/1R4K1 w - - 0 1\n"
                           "go wtime 9000000 btime 0 winc 0 binc 0 depth 5\n");
  EXPECT_EQ(std::ranges::count(lines, "uciok"), 1);
  EXPECT_NE(lines[lines.size() - 2].find(" score mate 2 "), std::string::npos);
  const std::string thrice = "position startpos moves g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8\n";
  EXPECT_EQ(talk("chess", "mcts", thrice + "query result\n"), Lines{"response draw"});
  EXPECT_EQ(
      talk("chess", "mcts",
           "uci\n" + thrice + "go searchmoves e2e4 nodes 1\nposition startpos moves e2e5\ngo\n",
           "bestmove"),
      (Lines{"bestmove e2e4", "bestmove 0000"}));
}

TEST(Ugi, UnknownLimitsAreNamedAndTheRestHold) {
  const Lines lines = talk("stones", tiny_bot(), "go ponder ztime 5 nodes 12 mate 3\n");
  ASSERT_GE(lines.size(), 3U);
  EXPECT_EQ(lines[0], "info string ignored 'ponder ztime 5 mate 3'");
  EXPECT_NE(lines[lines.size() - 2].find(" nodes 12 "), std::string::npos);
}

TEST(Ugi, TheClockIsSharedAmongTheMovesToGo) {
  const auto milliseconds = [](const std::string& limits) {
    return UgiLimits(words(limits)).plan({}, Player::kSecond).milliseconds;
  };
  EXPECT_EQ(milliseconds("p1time 1 p2time 10010"), 400);
  EXPECT_EQ(milliseconds("p2time 10010 movestogo 0"), 400);
  EXPECT_EQ(milliseconds("p2time 10010.5 movestogo -1 p2inc -1 p1time 9223372036854775807"), 400);
  EXPECT_EQ(milliseconds("movestogo 4 p2time 10010"), 2500);
  EXPECT_EQ(milliseconds("p2time 10010 movestogo 100 p2inc 100"), 175);
  EXPECT_EQ(milliseconds("p2time 10010 movestogo 1 p2inc 9000"), 7500);
}

TEST(Ugi, ALevelCapsTheSearchUntilItIsTakenBack) {
  const Lines lines = talk("stones", tiny_bot(),
                           "setoption name level value 3\ngo\ngo nodes 5\ngo movetime 100000\n"
                           "setoption name Level value 0\ngo nodes 50\n");
  std::vector<std::string_view> nodes;
  for (size_t i = 1; i < lines.size(); ++i) {
    if (lines[i].starts_with("bestmove")) nodes.push_back(words(lines[i - 1])[6]);
  }
  EXPECT_EQ(join(nodes, " "), "12 5 12 50");
  EXPECT_EQ(
      talk("stones", "alphabeta@nodes=5", "setoption name Level value 3\n", "info string error")
          .size(),
      1U);
}

TEST(Ugi, AModelsSettingsAreOptionsThatStartFromThoseInItsName) {
  const auto line = [](const std::string& suffix, const std::string& options) {
    const Lines lines = talk("stones", tiny_bot() + suffix, options + "\ngo nodes 300\n", "info d");
    return lines.back().substr(lines.back().find(" score"));
  };
  const std::string narrow = line("@exploration=0.01", "");
  EXPECT_NE(narrow, line("", ""));
  EXPECT_EQ(narrow, line("", "setoption name exploration value 0.01"));
  EXPECT_EQ(narrow, line("@exploration=0.01", "setoption name Threads value 1"));
  const Lines threaded =
      talk("stones", tiny_bot(), "setoption name Threads value 4\ngo nodes 999\n");
  EXPECT_NE(threaded[threaded.size() - 2].find(" nodes 999 "), std::string::npos);
}

TEST(Ugi, AThousandGoStopPairsGetOneMoveEach) {
  const std::string input = join(Lines(1000, "go infinite\nstop"), "\n");
  for (const std::string& bot : {tiny_bot(), tiny_bot() + "@threads=3", std::string("alphabeta")}) {
    EXPECT_EQ(talk("stones", bot, input, "bestmove ").size(), 1000U);
  }
}

TEST(Ugi, TheGraphIsKeptUntilANewGame) {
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
