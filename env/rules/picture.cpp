#include "env/rules/picture.h"

#include <algorithm>
#include <utility>

#include "core/text.h"

namespace stonezero {
namespace {

// Neutral tiles that all bear a number are drawn as that, and need no letters.
bool shows_symbols(const BoardStyle& style) {
  return std::ranges::all_of(style.stones, [](const StoneStyle& stone) {
    return !stone.player && parse_integer(stone.symbol);
  });
}

// Which letter is which stone, where there are several kinds.
std::string usual_legend(const BoardStyle& style) {
  if (style.stones.back().kind == 0 || shows_symbols(style)) return "";
  std::vector<std::string> kinds;
  int last_kind = -1;
  for (const StoneStyle& stone : style.stones) {
    if (std::exchange(last_kind, stone.kind) == stone.kind) {
      kinds.back().insert(kinds.back().find(' '), formatted("/{}", stone.letter));
    } else {
      kinds.push_back(formatted("{} {}", stone.letter, stone.name));
    }
  }
  return formatted("Letters, as {}: {}.", join(style.players, "/"), join(kinds, ", "));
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

std::string grid_picture(const BoardStyle& style, const View& view, const StonePainter& paint,
                         const std::vector<std::string>& marked) {
  std::string text;
  size_t width = std::max(style.widest_pile, 1);
  std::map<char, std::string> numbers;
  for (const StoneStyle& stone :
       shows_symbols(style) ? std::span(style.stones) : std::span<const StoneStyle>()) {
    width = std::max(width, (numbers[stone.letter] = stone.symbol).size());
  }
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
      text += numbers.contains(letter) ? formatted("{:>{}}", numbers[letter], width)
                                       : cell_text(view, square, letter, width, paint);
    }
    text += open ? "]\n" : "\n";
    --rank;
  }
  text += formatted("    {0}{1}\n", std::string(width, ' '),
                    join(style.file_labels, std::string(width, ' ')));
  return text;
}

// Backgammon's board, with the points numbered as the player to move counts them.
std::string points_picture(const View& view, const StonePainter& paint,
                           const std::vector<std::string>& marked) {
  constexpr int kBar = 6;
  constexpr int kTray = 13;
  std::array<std::string, 2> labels;
  std::array<std::string, 2> piles;
  for (const int rank : {0, 1}) {
    for (int file = 0; file <= kTray; ++file) {
      const int near = file < kBar ? 12 - file : 13 - file;
      std::string label = std::to_string(rank == index(view.mover) ? near : 25 - near);
      if (file == kBar || file == kTray) label = file == kBar ? "bar" : "off";
      const std::string square = formatted("{}{}", static_cast<char>('a' + file), rank + 1);
      const bool inside = std::ranges::count(marked, square) > 0;
      labels[rank] += formatted("{:>4} ", label);
      piles[rank] += formatted("{}{}{}", inside ? '[' : ' ',
                               cell_text(view, square, view.rows[1 - rank][file], 3, paint),
                               inside ? ']' : ' ');
    }
  }
  return formatted("{}\n{}\n\n{}\n{}\n", labels[1], piles[1], piles[0], labels[0]);
}

}  // namespace

std::string picture(const BoardStyle& style, const View& view, std::string_view legend,
                    const StonePainter& paint, const std::vector<std::string>& marked) {
  std::string text;
  if (style.look == "backgammon") {
    text = points_picture(view, paint, marked);
  } else if (style.look != "none") {
    text = grid_picture(style, view, paint, marked);
  }
  std::vector<std::string> sentences = view.summary;
  const std::string key = legend.empty() ? usual_legend(style) : std::string(legend);
  if (!key.empty()) sentences.push_back(key);
  return sentences.empty() ? text
                           : formatted("{}{}{}\n", text, text.empty() ? "" : "\n",
                                       join(sentences, style.look == "none" ? "\n" : " "));
}

}  // namespace stonezero
