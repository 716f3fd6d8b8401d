#include "cli/display.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>

#include "env/picture.h"

namespace stonezero {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Letters tell the stones apart; colour only helps.
std::string stone(char letter) {
  if (!on_terminal() || !environment("NO_COLOR").empty()) return {letter};
  if (letter >= 'a') return concat("\033[2m", letter, "\033[0m");
  std::string_view colour = "1";
  if (letter == 'R' || letter == 'X') colour = "1;31";
  if (letter == 'B' || letter == 'O') colour = "1;36";
  return concat("\033[", colour, "m", letter, "\033[0m");
}

}  // namespace

bool on_terminal() { return isatty(STDOUT_FILENO) != 0 && environment("TERM") != "dumb"; }

size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string board_picture(const Game& game, const State& state) {
  return picture(game, state, stone);
}

std::string result_text(const Game& game, Result result) {
  if (result == Result::kDraw) return "a draw";
  return concat(game.info().players[result == Result::kFirstWins ? 0 : 1], " wins");
}

std::string verdict_text(const Game& game, const State& state, const Analysis& analysis) {
  const std::string_view mover = game.info().players[index(game.status(state).player)];
  if (analysis.proof) {
    return concat("with best play, ", result_text(game, analysis.proof->result), " in ",
                  analysis.proof->actions, analysis.proof->actions == 1 ? " move" : " moves");
  }
  if (analysis.value) {
    return concat(mover, " wins ", percent(analysis.value->win()), ", draws ",
                  percent(analysis.value->draw), ", loses ", percent(analysis.value->loss()));
  }
  if (!analysis.heuristic) return "";
  return concat(mover, " stands at ", *analysis.heuristic < 0 ? "" : "+",
                fixed(*analysis.heuristic / 100.0, 2));
}

std::string elo_text(double gap) { return concat(gap <= -0.5 ? "" : "+", std::lround(gap)); }

std::string rating_text(const Rating& rating) {
  return concat(percent(rating.score, 1), " (95% interval ", percent(rating.low, 1), " to ",
                percent(rating.high, 1), ")");
}

std::string match_text(const MatchResult& match) {
  const Rating& rating = match.rating;
  std::string text =
      concat("+", match.wins, " =", match.draws, " -", match.losses, ": ", rating_text(rating));
  const auto gap = elo(rating.score);
  const auto low = elo(rating.low);
  const auto high = elo(rating.high);
  if (!gap || !low || !high) return text;
  return concat(text, ", Elo ", elo_text(*gap), " (", elo_text(*low), " to ", elo_text(*high), ")");
}

std::string wrap(const std::string& lead, const std::vector<std::string>& items) {
  const size_t width = std::min<size_t>(terminal_width(), 100);
  std::string text = lead;
  size_t line_start = 0;
  for (const std::string& item : items) {
    if (text.size() - line_start + item.size() + 1 >= width) {
      line_start = text.size() + 1;
      text += "\n ";
    }
    text += " " + item;
  }
  return text + "\n";
}

}  // namespace stonezero
