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

// The top stone and any pile, at the right of so many columns.
std::string cell_text(const View& view, const std::string& square, char letter, size_t width,
                      const StonePainter& paint) {
  std::string rest;
  if (const auto pile = view.piles.find(square); pile != view.piles.end()) {
    const auto& [count, under] = pile->second;
    rest = count > 0 ? under + std::to_string(count) : under;
  }
  const bool stone = letter != View::kEmpty && letter != View::kHole;
  const size_t letters = rest.size() + (stone || rest.empty() ? 1 : 0);
  std::string text(width - std::min(width, letters), ' ');
  if (letters > rest.size()) text += paint && stone ? paint(letter) : std::string(1, letter);
  return text + rest;
}

}  // namespace

std::string picture(const BoardStyle& style, const View& view, std::string_view legend,
                    const StonePainter& paint, const std::vector<std::string>& marked) {
  std::string text;
  const size_t width = std::max(style.widest_pile, 1);
  int rank = style.ranks;
  for (const std::string& row : view.rows) {
    if (style.hexagonal) text.append(rank * (width + 1) / 2, ' ');
    // Where moves name no rank, rank numbers would only confuse.
    text += style.drops ? "    " : formatted("{:>3} ", rank);
    char file = 'a';
    bool open = false;  // neighbours share a pair of brackets
    for (const char letter : row.substr(0, row.find_last_not_of(View::kHole) + 1)) {
      const std::string square = formatted("{}{}", file++, rank);
      const bool inside = std::ranges::count(marked, square) > 0;
      const char bracket = inside ? '[' : ']';
      text += std::exchange(open, inside) == inside ? ' ' : bracket;
      text += cell_text(view, square, letter, width, paint);
    }
    text += open ? "]\n" : "\n";
    --rank;
  }
  text += formatted("    {0}{1}\n", std::string(width, ' '),
                    join(style.file_labels, std::string(width, ' ')));
  std::vector<std::string> sentences = view.summary;
  const std::string key = legend.empty() ? usual_legend(style) : std::string(legend);
  if (!key.empty()) sentences.push_back(key);
  return sentences.empty() ? text : formatted("{}\n{}\n", text, join(sentences, " "));
}

}  // namespace stonezero
