#include "cli/terminal/move_help.h"

#include <algorithm>
#include <regex>

namespace stonezero {
namespace {

constexpr size_t kLongestMove = 200;

std::vector<std::string> squares_in(std::string_view typed) {
  const std::string text(typed.substr(0, kLongestMove));
  const std::regex square("[a-z][0-9]+");
  return {std::sregex_token_iterator(text.begin(), text.end(), square), {}};
}

bool moves_a_stone(const MovePath& path) { return !path.from.empty() && path.from != "hand"; }

template <class Test>
std::string texts_of(const std::vector<MovePath>& paths, const Test& wanted) {
  std::vector<std::string> texts;
  for (const MovePath& path : paths) {
    if (wanted(path)) texts.push_back(path.move);
  }
  return join(texts, " or ");
}

}  // namespace

std::vector<std::string> squares_of(const MovePath& path) {
  std::vector<std::string> squares = {moves_a_stone(path) ? path.from : "", path.over, path.to};
  std::erase(squares, "");
  return squares;
}

MoveHelp::MoveHelp(const Game& game, const State& state)
    : style_(game.style()), view_(game.view(state)), mover_(game.status(state).player) {
  for (const Action action : game.legal_actions(state)) legal_.push_back(game.path(state, action));
  std::ranges::sort(legal_, {}, &MovePath::move);
}

std::vector<MovePath> MoveHelp::moves_from(std::string_view square) const {
  std::vector<MovePath> moves = legal_;
  std::erase_if(moves,
                [&](const MovePath& path) { return !moves_a_stone(path) || path.from != square; });
  return moves;
}

View MoveHelp::with_targets(const std::vector<MovePath>& moves) const {
  View view = view_;
  for (const MovePath& path : moves) {
    const auto place = place_of(path.to);
    if (place && stone_on(path.to) == nullptr) view.rows[place->first][place->second] = '*';
  }
  return view;
}

std::string MoveHelp::objection(std::string_view typed) const {
  if (style_.drops && parse_integer(typed)) return to_drop(typed);
  const std::vector<std::string> squares = squares_in(typed);
  if (squares.empty()) return "it is neither a command nor a move that can be played now";
  if (style_.drops) return formatted("a move names a column, as {} does", legal_[0].move);
  for (const std::string& square : squares) {
    if (!place_of(square)) return formatted("{} is not on the board", square);
  }
  return squares.size() == 1 ? to_square(squares[0], typed == squares[0])
                             : to_step(squares[0], squares[1]);
}

std::optional<std::pair<int, int>> MoveHelp::place_of(std::string_view square) const {
  if (square.empty()) return std::nullopt;
  const int file = square[0] - 'a';
  const int64_t rank = parse_integer(square.substr(1)).value_or(0);
  if (file >= style_.files || rank < 1 || rank > style_.ranks) return std::nullopt;
  const int row = style_.ranks - static_cast<int>(rank);
  if (view_.rows[row][file] == View::kHole) return std::nullopt;
  return std::pair(row, file);
}

const StoneStyle* MoveHelp::stone_on(std::string_view square) const {
  const auto place = place_of(square);
  if (!place) return nullptr;
  const char letter = view_.rows[place->first][place->second];
  const auto stone = std::ranges::find(style_.stones, letter, &StoneStyle::letter);
  return stone == style_.stones.end() ? nullptr : &*stone;
}

std::string MoveHelp::to_drop(std::string_view column) const {
  const size_t file = column.size() == 1 ? style_.file_labels.find(column) : std::string::npos;
  if (file == std::string::npos) return formatted("the columns are 1 to {}", style_.files);
  const bool full = view_.rows[0][file] != View::kEmpty;
  return formatted("column {} is {}", column, full ? "full" : "not open to you now");
}

std::string MoveHelp::to_square(const std::string& square, bool bare) const {
  const std::string there =
      texts_of(legal_, [&](const MovePath& path) { return path.to == square; });
  if (!there.empty()) return formatted("to play on {}, type {}", square, there);
  const bool steps = std::ranges::any_of(legal_, moves_a_stone);
  const bool places = std::ranges::any_of(
      legal_, [](const MovePath& path) { return !moves_a_stone(path) && !path.to.empty(); });
  if (stone_on(square) != nullptr) {
    return steps && bare ? why_stuck(square) : formatted("{} is occupied", square);
  }
  if (places) return formatted("the rules allow no stone on {} now", square);
  return formatted("{} is empty, and no stone can be placed now", square);
}

std::string MoveHelp::to_step(const std::string& from, const std::string& to) const {
  const std::vector<MovePath> moves = moves_from(from);
  if (moves.empty()) return why_stuck(from);
  const std::string meant =
      texts_of(moves, [&](const MovePath& path) { return path.to == to || path.over == to; });
  if (!meant.empty()) return formatted("that move is written {}", meant);
  return formatted("{}; the stone on {} can play {}",
                   stone_on(to) != nullptr ? to + " is occupied" : "it cannot reach " + to, from,
                   texts_of(moves, [](const MovePath& /*any*/) { return true; }));
}

std::string MoveHelp::why_stuck(const std::string& square) const {
  const StoneStyle* stone = stone_on(square);
  if (stone == nullptr) return formatted("there is no stone on {}", square);
  if (const Player owner = stone->player.value_or(mover_); owner != mover_) {
    return formatted("the stone on {} is {}'s", square, style_.players[index(owner)]);
  }
  // A mark on the one stone that can move is how a game shows a turn in progress.
  const auto stepping = std::ranges::find_if(legal_, moves_a_stone);
  if (stepping == legal_.end()) return "no stone on the board can move now";
  const bool alone =
      std::ssize(moves_from(stepping->from)) == std::ranges::count_if(legal_, moves_a_stone);
  for (const auto& [name, squares] : view_.marks) {
    if (alone && squares == std::vector{stepping->from}) {
      return formatted("only the stone on {} can move now ({})", stepping->from, name);
    }
  }
  return formatted("the stone on {}{} has no move", square,
                   stone->kind == 0 ? "" : " (" + stone->name + ")");
}

}  // namespace stonezero
