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
    sentences.push_back(
        formatted("Score: {} {}, {} {}.", game.players[0], score[0], game.players[1], score[1]));
  }
  const std::span counters(view.counters.data(), game.counters.size());
  for (const int side : {0, 1}) {
    std::vector<std::string> parts;
    for (const auto& [name, values] : counters) {
      if (values.size() == 2) parts.push_back(formatted("{} {}", name, values[side]));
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
  if (view.turns_left == 0 && book.table().counts_turns == 0) {
    State earlier = state;  // the same position with turns to spare
    earlier.data()[book.state_words() - 1] = 0;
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

}  // namespace

BoardStyle board_style(const RuleBook& book, bool drops) {
  const Description& game = book.description();
  std::vector<StoneStyle> stones;
  for (int number = 0; number < std::ssize(game.kinds); ++number) {
    const auto& [name, letters, symbol] = game.kinds[number];
    if (letters.size() == 1) {
      stones.push_back(
          {letters[0], name, std::nullopt, number, std::string(kNeutralColour), symbol});
      continue;
    }
    for (const Player player : {Player::kFirst, Player::kSecond}) {
      if (letters[index(player)] == kNoLetter) continue;
      stones.push_back(
          {letters[index(player)], name, player, number, game.colours[index(player)], symbol});
    }
  }
  return {
      .name = game.name,
      .title = game.title,
      .players = game.players,
      .colours = game.colours,
      .files = game.files,
      .ranks = game.ranks,
      .hexagonal = game.cells == contract::Cells::kHexagonal,
      .file_labels = std::string(drops ? "123456789" : "abcdefghijklmnopqrs").substr(0, game.files),
      .drops = drops,
      .stones = std::move(stones),
      .rules = game.rules};
}

View view_of(const RuleBook& book, StateRef state) {
  const Description& game = book.description();
  const Geometry& geometry = book.geometry();
  const abi::Board board = book.board(state);
  View view;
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
  }
  for (const contract::Counter& counter : game.counters) {
    const int32_t* values = board.counters[view.counters.size()];
    view.counters.push_back({counter.name, {values, values + (counter.shared ? 1 : 2)}});
  }
  const bool scored = book.table().score != nullptr;
  if (scored) {
    const auto [first, second] = book.scores(state);
    view.counters.push_back({"score", {first, second}});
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
  const abi::Path given = book.table().path == nullptr ? usual_path(move) : book.path(state, move);
  MovePath path;
  path.move = move_text(book, state, move);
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
