#include "env/rules/picture.h"

#include <algorithm>
#include <utility>

#include "core/text.h"

namespace stonezero {
namespace {

// Which letter is which stone, where there are several kinds.
std::string usual_legend(const BoardStyle& style) {
  if (style.stones.back().kind == 0) return "";
  std::vector<std::string> kinds;
  int last_kind = -1;
  for (const StoneStyle& stone : style.stones) {
    if (std::exchange(last_kind, stone.kind) == stone.kind) {
      kinds.back().insert(1, formatted("/{}", stone.letter));
    } else {
      kinds.push_back(formatted("{} {}", stone.letter, stone.name));
    }
  }
  return formatted("Letters, as {}/{}: {}.", style.players[0], style.players[1], join(kinds, ", "));
}

}  // namespace

std::string picture(const BoardStyle& style, const View& view, std::string_view legend,
                    const StonePainter& paint, const std::vector<std::string>& marked) {
  std::string text;
  int rank = style.ranks;
  for (const std::string& row : view.rows) {
    if (style.hexagonal) text.append(rank, ' ');
    // Where moves name no rank, rank numbers would only confuse.
    text += style.drops ? "    " : formatted("{:>3} ", rank);
    char file = 'a';
    bool open = false;  // neighbours share a pair of brackets
    for (const char letter : row.substr(0, row.find_last_not_of(View::kHole) + 1)) {
      const bool inside = std::ranges::count(marked, formatted("{}{}", file++, rank)) > 0;
      const char bracket = inside ? '[' : ']';
      text += std::exchange(open, inside) == inside ? ' ' : bracket;
      const bool stone = letter != View::kEmpty && letter != View::kHole;
      text += paint && stone ? paint(letter) : std::string(1, letter);
    }
    text += open ? "]\n" : "\n";
    --rank;
  }
  text += formatted("     {}\n", join(style.file_labels, " "));
  std::vector<std::string> sentences = view.summary;
  const std::string key = legend.empty() ? usual_legend(style) : std::string(legend);
  if (!key.empty()) sentences.push_back(key);
  return sentences.empty() ? text : formatted("{}\n{}\n", text, join(sentences, " "));
}

}  // namespace stonezero
