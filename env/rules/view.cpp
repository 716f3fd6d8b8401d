#include "env/rules/view.h"

#include "core/text.h"
#include "env/rules/description.h"
#include "env/rules/notation.h"

namespace stonezero {
namespace {

using contract::Description;
using contract::Square;

constexpr std::string_view kNeutralColour = "#8d9299";

std::string capitalized(std::string word) {
  word[0] &= ~' ';
  return word;
}

std::vector<std::string> usual_summary(const Description& game, const View& view, bool scored) {
  std::vector<std::string> sentences;
  if (scored) {
    const std::vector<int>& score = view.counters.back().values;
    std::vector<std::string> each;
    each.reserve(game.seats);
    for (int seat = 0; seat < game.seats; ++seat) {
      each.push_back(
          formatted("{}{}", game.seats > 1 ? game.players[seat] + " " : "", score[seat]));
    }
    sentences.push_back(formatted("Score: {}.", join(each, ", ")));
  }
  const std::span counters(view.counters.data(), view.counters.size() - (scored ? 1 : 0));
  for (int side = 0; side < game.seats; ++side) {
    std::vector<std::string> parts;
    for (const auto& [name, values] : counters) {
      if (values.size() > 1) parts.push_back(formatted("{} {}", name, values[side]));
    }
    if (parts.empty()) break;
    sentences.push_back(formatted("{}: {}.", game.players[side], join(parts, ", ")));
  }
  for (const auto& [name, values] : counters) {
    if (values.size() == 1) sentences.push_back(formatted("{}: {}.", capitalized(name), values[0]));
  }
  if (view.turns_left) sentences.push_back(formatted("Turns left: {}.", *view.turns_left));
  for (const auto& [name, squares] : view.marks) {
    if (squares.empty()) continue;
    sentences.push_back(formatted("{}: {}.", capitalized(name), join(squares, ", ")));
  }
  return sentences;
}

std::string ending_of(const RuleBook& book, StateRef state, const View& view) {
  if (!book.status(state).over()) return "";
  if (const History* history = book.history(state);
      history != nullptr && history->verdict(state) != Result::kNone) {
    return history->verdict(state) == Result::kDraw ? "The position has come up three times."
                                                    : "Every move would repeat a position.";
  }
  if (view.turns_left == 0 && book.table().counts_turns == 0) {
    State earlier = state;  // the same position with turns to spare
    earlier.data()[book.position_words() - 1] = 0;
    if (!book.status(earlier).over()) return "The turn limit was reached.";
  }
  return book.table().ending == nullptr ? "" : book.own_text(book.table().ending, "ending", state);
}

abi::Path usual_path(const abi::Move& move) {
  abi::Path path = {0, 0, 0, 0, {move.from_file, move.from_rank}, {}, {move.to_file, move.to_rank}};
  path.has_from = move.form == abi::kSteps ? 1 : 0;
  path.has_to = move.form == abi::kNames ? 0 : 1;
  return path;
}

// As on a Go board: near each corner, in the centre, and on the largest at each side too.
bool is_star_point(const Description& game, Square square) {
  const int margin = std::min(game.files, game.ranks) < 13 ? 2 : 3;
  int near_edges = 0;
  int central = 0;
  for (const auto& [line, lines] :
       {std::pair(square.file, game.files), {square.rank, game.ranks}}) {
    if (lines < 9) return false;
    near_edges += std::min(line, lines - 1 - line) == margin ? 1 : 0;
    central += (2 * line) + 1 == lines ? 1 : 0;
  }
  return near_edges + central == 2 && (central != 1 || game.files == 19);
}

// Each line from one end of its cells to the other, and a Go board's star points.
void add_crossings(const Description& game, const Geometry& geometry, BoardStyle& style) {
  std::vector<contract::Offset> ways = {{1, 0}, {0, 1}};
  if (style.hexagonal) ways.push_back({-1, 1});
  for (const int cell : geometry.cells()) {
    const Square square = geometry.square(cell);
    for (const contract::Offset way : ways) {
      if (geometry.is_cell(square - way)) continue;
      Square end = square;
      while (geometry.is_cell(end + way)) end += way;
      if (end != square) style.links.push_back({square_name(square), square_name(end)});
    }
    if (!style.hexagonal && is_star_point(game, square)) style.dots.push_back(square_name(square));
  }
}

void add_drawing(const Description& game, const Geometry& geometry, BoardStyle& style) {
  style.look = game.look;
  style.ground = game.ground;
  for (const auto& [square, colour] : game.tints) style.tints[square_name(square)] = colour;
  for (int cell = 0; game.look == "backgammon" && cell < geometry.squares(); ++cell) {
    const Square square = geometry.square(cell);  // five stones tall, with a gap between the ranks
    style.places[square_name(square)] = {1.0 * square.file, 2 + (6.0 * square.rank), 5};
  }
  for (const auto& [square, right, up, height] : game.places) {
    style.places[square_name(square)] = {right, up, height};
  }
  for (const auto& [from, to] : game.links) {
    style.links.push_back({square_name(from), square_name(to)});
  }
  if (game.look == "crossings") add_crossings(game, geometry, style);
  for (const int cell : geometry.cells()) {
    if (game.look == "points") style.dots.push_back(square_name(geometry.square(cell)));
  }
  for (const auto& [mark, side, length] : game.walls) {
    style.walls[mark] = {{side.files, side.ranks}, length};
  }
  const bool has_stones = game.look != "pits" || game.tallest_stack > 1;
  style.widest_pile =
      (has_stones ? game.tallest_stack : 0) +
      (game.most_count > 0 ? static_cast<int>(std::to_string(game.most_count).size()) : 0);
}

void add_pile(const Description& game, const abi::Board& board, int cell, const std::string& name,
              View& view) {
  View::Pile pile = {board.piles[0][cell], ""};
  for (int depth = 1; depth < board.layers && board.piles[depth][cell] != 0; ++depth) {
    pile.under += stone_letter(game, board.piles[depth][cell]);
  }
  if (pile.count > 0 || !pile.under.empty()) view.piles[name] = pile;
}

// An outcome is a roll if the text of every one there is faces from 1 to 6, as in 4 or 6-5.
std::vector<int> faces_of(const RuleBook& book, StateRef state, const std::string& text) {
  const auto faces_in = [](const std::string& each) {
    std::vector<int> faces;
    for (const std::string_view part : split(each, '-')) {
      if (part.size() != 1 || part[0] < '1' || part[0] > '6') return std::vector<int>();
      faces.push_back(part[0] - '0');
    }
    return faces;
  };
  const auto is_roll = [&](const abi::Move& each) {
    return !faces_in(move_text(book, state, each)).empty();
  };
  const std::vector<int> faces = faces_in(text);
  return !faces.empty() && std::ranges::all_of(book.moves(state), is_roll) ? faces
                                                                           : std::vector<int>();
}

bool is_hidden(const Description& game, const std::string& name) {
  return std::ranges::count(game.hidden, name) > 0;
}

}  // namespace

BoardStyle board_style(const RuleBook& book, bool drops) {
  const Description& game = book.description();
  std::vector<StoneStyle> stones;
  for (int number = 0; number < std::ssize(game.kinds); ++number) {
    const auto& [name, letters, symbol, figure, colour] = game.kinds[number];
    if (letters.size() == 1) {
      stones.push_back({letters[0], name, std::nullopt, number,
                        colour.empty() ? std::string(kNeutralColour) : colour, symbol,
                        figure_outlines(figure, true)});
      continue;
    }
    for (int seat = 0; seat < game.seats; ++seat) {
      const Player player = nth_player(seat);
      if (letters[index(player)] == kNoLetter) continue;
      stones.push_back({letters[index(player)], name, player, number, game.colours[index(player)],
                        symbol, figure_outlines(figure, player == Player::kFirst)});
    }
  }
  BoardStyle style{};
  style.name = game.name;
  style.title = game.title;
  style.players.assign(game.players.begin(), game.players.begin() + game.seats);
  style.colours.assign(game.colours.begin(), game.colours.begin() + game.seats);
  style.chance = book.has_chance();
  for (size_t i = 0; i < game.named_ways.size(); ++i) {
    style.ways[game.named_moves[i]] = {game.named_ways[i].files, game.named_ways[i].ranks};
  }
  style.files = game.files;
  style.ranks = game.ranks;
  style.hexagonal = game.cells == contract::Cells::kHexagonal;
  style.file_labels =
      std::string(drops ? "123456789" : "abcdefghijklmnopqrs").substr(0, game.files);
  style.drops = drops;
  style.stones = std::move(stones);
  style.rules = game.rules;
  add_drawing(game, book.geometry(), style);
  return style;
}

View view_of(const RuleBook& book, StateRef state) {
  const Description& game = book.description();
  const Geometry& geometry = book.geometry();
  const abi::Board board = book.board(state);
  View view;
  view.mover = book.player(state);
  view.rows.assign(game.ranks, std::string(game.files, View::kHole));
  for (const std::string& name : game.marks) view.marks.push_back({name, {}});
  for (const int cell : geometry.cells()) {
    const Square square = geometry.square(cell);
    const char letter = stone_letter(game, board.stones[cell]);
    view.rows[game.ranks - 1 - square.rank][square.file] = letter == 0 ? View::kEmpty : letter;
    for (size_t mark = 0; mark < view.marks.size(); ++mark) {
      if ((board.marks[cell] >> mark & 1) != 0)
        view.marks[mark].squares.push_back(square_name(square));
    }
    if (board.layers > 0) add_pile(game, board, cell, square_name(square), view);
  }
  std::erase_if(view.marks, [&](const View::Mark& mark) { return is_hidden(game, mark.name); });
  for (size_t i = 0; i < game.counters.size(); ++i) {
    const contract::Counter& counter = game.counters[i];
    if (is_hidden(game, counter.name)) continue;
    view.counters.push_back({counter.name, {}});
    for (int seat = 0; seat < (counter.shared ? 1 : game.seats); ++seat) {
      view.counters.back().values.push_back(counter_of(board, i, seat));
    }
  }
  const bool scored = book.table().score != nullptr;
  if (scored) {
    const auto scores = book.scores(state);
    view.counters.push_back({"score", {scores.begin(), scores.begin() + game.seats}});
  }
  if (game.turn_limit > 0) view.turns_left = game.turn_limit - board.turns;
  view.ending = ending_of(book, state, view);

  if (book.table().summary == nullptr) {
    view.summary = usual_summary(game, view, scored);
    return view;
  }
  const std::string own = book.own_text(book.table().summary, "summary", state);
  for (const std::string_view line : split(own, '\n')) {
    if (!line.empty()) view.summary.emplace_back(line);
  }
  return view;
}

MovePath path_of(const RuleBook& book, StateRef state, const abi::Move& move) {
  MovePath path;
  path.move = move_text(book, state, move);
  if (move.form == abi::kOutcomes) {
    path.outcome = true;
    path.dice = faces_of(book, state, path.move);
    return path;
  }
  const abi::Path given = book.table().path == nullptr ? usual_path(move) : book.path(state, move);
  const auto cell = [&](int32_t present, const int32_t* place) -> std::string {
    if (present == 0) return "";
    const Square square = {place[0], place[1]};
    if (book.geometry().is_cell(square)) return square_name(square);
    book.fail(
        formatted("`path` of {} has {}, which is off the board", path.move, square_name(square)),
        state);
  };
  path.from = given.from_hand != 0 ? "hand" : cell(given.has_from, given.from);
  path.over = cell(given.has_over, given.over);
  if (given.has_to != 0 && !book.geometry().is_cell({given.to[0], given.to[1]})) {
    path.exit = {given.to[0], given.to[1]};
  } else {
    path.to = cell(given.has_to, given.to);
  }
  const bool places_kinds =
      move.form == abi::kPlaces && (book.table().forms & abi::kPlacesKinds) != 0;
  if (places_kinds || (move.form == abi::kSteps && move.kind != 0)) {
    path.kind = book.description().kinds[move.kind].name;
  }
  return path;
}

}  // namespace stonezero
