#include "env/picture.h"

#include "core/text.h"

namespace stonezero {

std::vector<std::string> board_rows(const Game& game, const State& state) {
  const std::string text = game.text(state);
  std::vector<std::string> rows;
  for (const std::string_view rank : split(words(text)[0], '/')) {
    std::string& row = rows.emplace_back();
    for (const char letter : rank) {
      row += letter > '9' ? std::string(1, letter) : std::string(letter - '0', '.');
    }
  }
  return rows;
}

std::string picture(const Game& game, const State& state,
                    const std::function<std::string(char)>& paint) {
  // Where files are numbered, moves name no rank, and rank numbers would only confuse.
  const bool show_ranks = game.info().file_labels[0] != '1';
  std::string text;
  int rank = game.info().ranks;
  for (const std::string& row : board_rows(game, state)) {
    text += show_ranks ? formatted("  {} ", rank--) : "    ";
    for (const char letter : row) {
      text += paint && letter != '.' ? formatted(" {}", paint(letter)) : formatted(" {}", letter);
    }
    text += '\n';
  }
  text += formatted("     {}\n", join(game.info().file_labels, " "));
  const std::string summary = formatted("{}{}", game.summary(state), game.info().legend);
  return summary.empty() ? text : formatted("{}\n{}\n", text, summary);
}

}  // namespace stonezero
