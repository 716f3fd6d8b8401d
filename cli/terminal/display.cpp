#include "cli/terminal/display.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "env/picture.h"
#include "env/rules/rule_book.h"

namespace stonezero {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Only the terminal's own colours are sure to show on its background, so this picks one by hue.
// White is bold. Black and blue are cyan, since either may vanish.
std::string_view escape_code(const std::string& colour) {
  constexpr int kLeastChroma = 48;
  const int rgb = std::stoi(colour.substr(1), nullptr, 16);
  const std::array parts = {rgb >> 16, (rgb >> 8) & 255, rgb & 255};
  const auto [low, high] = std::ranges::minmax(parts);
  if (high - low < kLeastChroma) return high < 96 ? "1;36" : "1";
  constexpr std::array<std::string_view, 8> kByParts = {"1",    "1;31", "1;32", "1;33",
                                                        "1;36", "1;35", "1;36", "1"};
  int strong = 0;
  for (int part = 0; part < 3; ++part) strong |= 2 * parts[part] > low + high ? 1 << part : 0;
  return kByParts[strong];
}

// Letters tell the stones apart; colour only helps. A stone that is crossed out is dim.
std::string painted(const BoardStyle& style, char letter) {
  const auto stone = std::ranges::find(style.stones, letter, &StoneStyle::letter);
  if (stone == style.stones.end()) return {letter};
  return formatted("\033[{}m{}\033[0m", stone->symbol == "×" ? "2" : escape_code(stone->colour),
                   letter);
}

}  // namespace

bool on_terminal() { return isatty(STDOUT_FILENO) != 0 && environment("TERM") != "dumb"; }

size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string board_picture(const Game& game, const View& view,
                          const std::vector<std::string>& marked) {
  if (!on_terminal() || !environment("NO_COLOR").empty()) return picture(game, view, {}, marked);
  const BoardStyle style = game.style();
  return picture(game, view, [&](char letter) { return painted(style, letter); }, marked);
}

std::string result_text(const Game& game, Result result) {
  if (result == Result::kDraw) return game.info().seats > 2 ? "all share the win" : "a draw";
  if (result == Result::kOver) return "no win";
  std::vector<std::string_view> winners;
  for (int seat = 0; seat < game.info().seats; ++seat) {
    if ((winners_of(result) >> seat & 1) != 0) winners.push_back(game.info().players[seat]);
  }
  return join(winners, " and ") + (winners.size() == 1 ? " wins" : " share the win");
}

std::string result_text(const Game& game, Result result, StateRef end) {
  return game.book().pays_score() ? "a score of " + payoff_text(game.payoffs(end)[0])
                                  : result_text(game, result);
}

std::string payoff_text(double payoff) {
  return std::abs(payoff) >= 1000 ? formatted("{:.0f}", payoff) : formatted("{:.4g}", payoff);
}

std::string payoffs_text(const Game& game, std::span<const double> payoffs) {
  if (game.info().seats == 1) return "a payoff of " + payoff_text(payoffs[0]);
  std::vector<std::string> parts;
  parts.reserve(game.info().seats);
  for (int seat = 0; seat < game.info().seats; ++seat) {
    parts.push_back(formatted("{} {}", game.info().players[seat], percent(payoffs[seat], 1)));
  }
  return join(parts, ", ");
}

std::string verdict_text(const Game& game, const State& state, const Analysis& analysis) {
  const std::string_view mover = game.info().players[index(game.status(state).player)];
  if (analysis.proof) {
    return formatted("with best play, {} in {}{}", result_text(game, analysis.proof->result),
                     analysis.proof->actions, analysis.proof->actions == 1 ? " move" : " moves");
  }
  if (!analysis.payoffs.empty()) return payoffs_text(game, analysis.payoffs);
  if (analysis.chances) {
    return formatted("{} wins {}, draws {}, loses {}", mover, percent(analysis.chances->win()),
                     percent(analysis.chances->draw), percent(analysis.chances->loss()));
  }
  if (analysis.value) return formatted("{} has a score of {:+.2f}", mover, analysis.value->score);
  if (!analysis.heuristic) return "";
  return formatted("{} stands at {:+.2f}", mover, *analysis.heuristic / 100.0);
}

std::string elo_text(double gap) { return formatted("{:+}", std::lround(gap)); }

std::string rating_text(const Rating& rating) {
  return formatted("{} (95% interval {} to {})", percent(rating.score, 1), percent(rating.low, 1),
                   percent(rating.high, 1));
}

std::string match_text(const MatchResult& match) {
  std::vector<std::string> means;
  means.reserve(match.payoffs.size());
  for (const auto& [mean, low, high] : match.payoffs) {
    means.push_back(formatted("{} (95% interval {} to {})", payoff_text(mean), payoff_text(low),
                              payoff_text(high)));
  }
  std::string solo = means.empty() ? "" : "mean payoff " + join(means, " against ");
  if (means.size() == 1) return solo;
  const Rating rating = match.head_to_head();
  std::string text = formatted("{}+{} ={} -{}: {}", solo.empty() ? "" : solo + "\n  ", match.wins,
                               match.draws, match.losses, rating_text(match.rating));
  const auto gap = elo(rating.score);
  const auto low = elo(rating.low);
  const auto high = elo(rating.high);
  if (!gap || !low || !high) return text;
  return formatted("{}, Elo {} ({} to {})", text, elo_text(*gap), elo_text(*low), elo_text(*high));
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
