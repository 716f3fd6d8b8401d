#include "env/start_positions.h"

#include "tests/support/support.h"

namespace stonezero {
namespace {

TEST(StartPositions, CommentsAndLineEndsChangeNothing) {
  const auto game = make_game("connect-four");
  const States wanted = {game->parse("7/7/7/7/7/3X3 o"), game->initial_state()};
  for (const std::string_view text : {"7/7/7/7/7/3X3 o\nstartpos", "7/7/7/7/7/3X3 o\rstartpos\r",
                                      "\xEF\xBB\xBF# openings\r\n\r\n  7/7/7/7/7/3X3 o\t# the "
                                      "centre\r\n #\r\nstartpos\r\n\r\n"}) {
    EXPECT_EQ(decode_start_positions(*game, text), wanted) << text;
  }
}

TEST(StartPositions, AFaultIsNamedWithItsLine) {
  const auto game = make_game("connect-four");
  const auto refused = [&](const std::string& text, const std::string& cause) {
    return refuses([&] { decode_start_positions(*game, text); }, cause);
  };
  EXPECT_TRUE(refused("# none\n\n", "it holds no position"));
  EXPECT_TRUE(refused("startpos\n\n7/7 x\n", "line 3: "));
  EXPECT_TRUE(refused("#\n7/7/7/7/OOO4/XXXX3 o", "line 2: the game is over"));
  const std::vector<std::string_view> lines(kMaxStartPositions + 1, "startpos");
  EXPECT_TRUE(refused(join(lines, "\n"), "line 500001: a file may hold at most 500000"));
}

}  // namespace
}  // namespace stonezero
