#include "env/rules/notation.h"

#include <algorithm>

#include "env/rules/description.h"
#include "env/rules/mistake.h"

namespace stonezero {
namespace {

using contract::Description;

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kThenMoves = " moves ";

// One of the fields after the side to move: some counters with commas between, or a mark.
struct Field {
  std::string name;
  std::vector<int> counters;
  int side = 0;
  int mark = -1;
};

std::vector<Field> extra_fields(const Description& game) {
  std::vector<Field> fields;
  const auto add_counters = [&](bool shared, int side) {
    Field field = {"", {}, side};
    std::vector<std::string_view> names;
    for (int i = 0; i < std::ssize(game.counters); ++i) {
      if (game.counters[i].shared != shared) continue;
      field.counters.push_back(i);
      names.emplace_back(game.counters[i].name);
    }
    field.name = (shared ? "" : game.players[side] + "'s ") + join(names, ",");
    if (!names.empty()) fields.push_back(std::move(field));
  };
  for (int seat = 0; seat < game.seats; ++seat) add_counters(false, seat);
  for (int mark = 0; mark < std::ssize(game.marks); ++mark) {
    fields.push_back({game.marks[mark] + " square", {}, 0, mark});
  }
  add_counters(true, 0);
  return fields;
}

std::string board_text(const Description& game, const abi::Board& board) {
  std::string text;
  for (int rank = game.ranks - 1; rank >= 0; --rank) {
    int empty = 0;
    for (int file = 0; file < game.files; ++file) {
      const std::string pile = pile_text(game, board, (rank * game.files) + file);
      empty += pile.empty() ? 1 : 0;
      if (empty > 0 && (!pile.empty() || file + 1 == game.files)) {
        text += std::to_string(std::exchange(empty, 0));
      }
      text += pile.size() > 1 || pile.find_first_of(kDigits) == 0 ? "(" + pile + ")" : pile;
    }
    if (rank > 0) text += '/';
  }
  return text;
}

std::string field_text(const Geometry& geometry, const abi::Board& board, const Field& field) {
  std::vector<std::string> parts;
  parts.reserve(field.counters.size());
  for (const int i : field.counters)
    parts.push_back(std::to_string(counter_of(board, i, field.side)));
  for (int square = 0; field.mark >= 0 && square < geometry.squares(); ++square) {
    if ((board.marks[square] >> field.mark & 1) != 0) {
      parts.push_back(square_name(geometry.square(square)));
    }
  }
  return parts.empty() ? "-" : join(parts, ",");
}

uint8_t parse_stone(const Description& game, char letter, int rank) {
  std::string all;
  for (int kind = 0; kind < std::ssize(game.kinds); ++kind) {
    const std::string& letters = game.kinds[kind].letters;
    if (const size_t side = letters.find(letter);
        side != std::string::npos && letter != kNoLetter) {
      return stone_code(kind, letters.size() == 1 ? kNobody : static_cast<int>(side));
    }
    all += letters;
  }
  std::erase(all, kNoLetter);
  throw InputError("board: unknown letter {} on rank {}; the stones are {}", quote({&letter, 1}),
                   rank + 1, join(all, ", "));
}

void parse_pile(const RuleBook& book, std::string_view text, contract::Square square,
                abi::Board& board) {
  const Description& game = book.description();
  const std::string_view letters = text.substr(0, text.find_first_of(kDigits));
  const auto count = letters.size() < text.size() ? parse_integer(text.substr(letters.size())) : 0;
  if (!count || *count > game.most_count || std::ssize(letters) > game.tallest_stack) {
    throw InputError("board: {} on rank {} must be at most {} stones and a count up to {}",
                     quote(text), square.rank + 1, game.tallest_stack, game.most_count);
  }
  std::vector<uint8_t> stones;
  for (const char letter : letters) stones.push_back(parse_stone(game, letter, square.rank));
  if (square.file >= board.files) return;  // the rank's length is refused
  if (!book.geometry().is_cell(square)) {
    throw InputError("board: a stone is on {}, which is a hole", square_name(square));
  }
  const int number = book.geometry().number(square);
  board.piles[0][number] = static_cast<uint8_t>(*count);
  for (size_t depth = 0; depth < stones.size(); ++depth) {
    (depth == 0 ? board.stones : board.piles[depth])[number] = stones[depth];
  }
}

void parse_board(const RuleBook& book, std::string_view text, abi::Board& board) {
  const auto rows = split(text, '/');
  if (std::ssize(rows) != board.ranks) {
    throw InputError("board: expected {} ranks, found {}", board.ranks, rows.size());
  }
  const size_t most_digits = board.files > 9 ? 2 : 1;
  int rank = board.ranks;
  for (std::string_view row : rows) {
    --rank;
    int64_t file = 0;
    while (!row.empty()) {
      if (row[0] >= '1' && row[0] <= '9') {
        const size_t digits = std::min({row.find_first_not_of(kDigits), row.size(), most_digits});
        file += parse_integer(row.substr(0, digits)).value_or(0);
        row.remove_prefix(digits);
        continue;
      }
      const bool bracketed = row[0] == '(' && board.layers > 0;
      const size_t end = bracketed ? row.find(')') : 0;
      if (end == std::string_view::npos) throw InputError("board: rank {} lacks a ')'", rank + 1);
      if (row[0] == '0') parse_stone(book.description(), row[0], rank);  // which refuses it
      parse_pile(book, bracketed ? row.substr(1, end - 1) : row.substr(0, 1),
                 {static_cast<int>(std::min<int64_t>(file++, board.files)), rank}, board);
      row.remove_prefix(end + 1);
    }
    if (file != board.files) {
      throw InputError("board: rank {} has {} squares, expected {}", rank + 1, file, board.files);
    }
  }
}

void parse_field(const RuleBook& book, const Field& field, std::string_view text,
                 abi::Board& board) {
  const auto parts = split(text, ',');
  if (field.mark >= 0) {
    for (const std::string_view part : text == "-" ? decltype(parts)() : parts) {
      const auto square = book.geometry().parse_square(part);
      if (!square)
        throw InputError("{}: expected a square or '-', found {}", field.name, quote(text));
      board.marks[book.geometry().number(*square)] |= 1 << field.mark;
    }
    return;
  }
  if (parts.size() != field.counters.size()) {
    throw InputError("{}: expected {} counts, found {}", field.name, field.counters.size(),
                     quote(text));
  }
  for (size_t i = 0; i < parts.size(); ++i) {
    const contract::Counter& counter = book.description().counters[field.counters[i]];
    const auto number = parse_integer(parts[i]);
    if (!number || *number < 0 || *number > counter.most) {
      throw InputError("{}: expected a {} from 0 to {}, found {}", field.name, counter.name,
                       counter.most, quote(parts[i]));
    }
    counter_of(board, field.counters[i], field.side) = static_cast<int>(*number);
  }
}

Player parse_side(const Description& game, std::string_view text) {
  const std::string letters = side_letters(game);
  const size_t side = text.size() == 1 ? letters.find(lower(text)) : std::string::npos;
  if (side != std::string::npos) return static_cast<Player>(side);
  throw InputError("side to move: expected {}, found {}", join(letters, " or "), quote(text));
}

int parse_turns(const Description& game, std::string_view text) {
  const auto turns = parse_integer(text);
  if (turns && *turns >= 0 && *turns <= game.turn_limit) return static_cast<int>(*turns);
  throw InputError("turn count: expected a number from 0 to turn_limit ({}), found {}",
                   game.turn_limit, quote(text));
}

void validate(const RuleBook& book, StateRef state) {
  if (book.table().validate == nullptr) return;
  const std::string objection = book.own_text(book.table().validate, "validate", state);
  if (!objection.empty()) throw InputError(objection);
}

State parse_usual(const RuleBook& book, std::string_view text) {
  const Description& game = book.description();
  const std::vector<Field> extras = extra_fields(game);
  std::vector<std::string_view> names = {"board", "side to move"};
  for (const Field& field : extras) names.emplace_back(field.name);
  if (game.turn_limit > 0) names.emplace_back("turn count");
  const auto fields = words(text);
  if (fields.size() != names.size()) {
    throw InputError("expected {} fields ({}), found {}", names.size(), join(names, "; "),
                     fields.size());
  }

  abi::Board board = book.empty_board();
  parse_board(book, fields[0], board);
  const Player player = parse_side(game, fields[1]);
  for (size_t i = 0; i < extras.size(); ++i) parse_field(book, extras[i], fields[2 + i], board);
  if (game.turn_limit > 0) board.turns = parse_turns(game, fields.back());
  State state = book.setup(board, player);
  validate(book, state);

  // A position may be unable to hold all that the text says.
  const abi::Board held = book.board(state);
  for (const Field& field : extras) {
    if (field_text(book.geometry(), held, field) == field_text(book.geometry(), board, field))
      continue;
    throw InputError("{}: it cannot be {} here", field.name,
                     field_text(book.geometry(), board, field));
  }
  if (!same_board(held, board))
    throw InputError("board: `setup` makes {} of it", board_text(game, held));
  if (book.status(state).player != player) {
    throw InputError("side to move: {} cannot be to move here", game.players[index(player)]);
  }
  return state;
}

State parse_own(const RuleBook& book, std::string_view text) {
  text = trim(text);
  int turns = 0;
  if (book.description().turn_limit > 0) {
    const size_t last = text.find_last_of(" \t") + 1;
    turns = parse_turns(book.description(), text.substr(last));
    text = trim(text.substr(0, last));
  }
  State state = book.own_parse(text, turns);
  validate(book, state);
  book.board(state);
  return state;
}

State after_moves(const RuleBook& book, State state, std::string_view moves) {
  if (moves.size() > kLongestHistory * (kLongestMoveText + 1)) {
    throw InputError("it has more moves than any history holds");
  }
  for (const std::string_view word : words(moves)) {
    const auto legal = book.status(state).over() ? std::vector<abi::Move>() : book.moves(state);
    const auto found = std::ranges::find(legal, lower(word), [&](const abi::Move& move) {
      return lower(move_text(book, state, move));
    });
    if (found == legal.end()) throw InputError("moves: {} is illegal", quote(word));
    state = book.after(std::move(state), *found);
  }
  return state;
}

}  // namespace

std::string pile_text(const Description& game, const abi::Board& board, int square) {
  std::string text;
  for (int depth = 0; depth < std::max(board.layers, 1); ++depth) {
    const char letter =
        stone_letter(game, (depth == 0 ? board.stones : board.piles[depth])[square]);
    if (letter != 0) text += letter;
  }
  const int count = board.layers > 0 ? board.piles[0][square] : 0;
  return count > 0 ? text + std::to_string(count) : text;
}

std::string text_with_history(const RuleBook& book, StateRef state) {
  const History* history = book.history(state);
  if (history == nullptr) return position_text(book, state);
  State position = history->start(state);
  const std::string start = position_text(book, position);
  std::vector<std::string> line;
  for (const abi::Move& move : history->moves(state)) {
    line.push_back(move_text(book, position, move));
    position = book.after(std::move(position), move);
  }
  return line.empty() ? start : formatted("{}{}{}", start, kThenMoves, join(line, " "));
}

std::string position_text(const RuleBook& book, StateRef state) {
  const Description& game = book.description();
  std::string text;
  if (book.table().text != nullptr) {
    text = book.own_text(book.table().text, "text", state);
  } else {
    abi::Board board = book.empty_board();
    book.boards(only(state), &board);
    text = formatted("{} {}", board_text(game, board),
                     side_letters(game)[index(book.status(state).player)]);
    for (const Field& field : extra_fields(game)) {
      text += " " + field_text(book.geometry(), board, field);
    }
  }
  return game.turn_limit > 0 ? formatted("{} {}", text, book.turns(state)) : text;
}

State parse_position(const RuleBook& book, std::string_view text) try {
  const size_t end = book.description().repetition.empty() ? text.size() : text.find(kThenMoves);
  const std::string_view own = text.substr(0, end);
  State state = book.table().parse == nullptr ? parse_usual(book, own) : parse_own(book, own);
  if (end < text.size()) state = after_moves(book, state, text.substr(end + kThenMoves.size()));
  if (!book.status(state).over()) book.moves(state);  // no search could start where these are wrong
  return state;
} catch (const GameMistake& mistake) {
  throw InputError("bad position {}: {}", quote(text), mistake.cause());
} catch (const InputError& error) {
  throw InputError("bad position {}: {}", quote(text), error.what());
}

std::string move_text(const RuleBook& book, StateRef state, const abi::Move& move) {
  if (move.form == abi::kOutcomes) {
    return book.table().outcome_text != nullptr ? book.own_move_text(state, move)
                                                : std::to_string(move.kind);
  }
  if (book.table().move_text != nullptr) return book.own_move_text(state, move);
  const Description& game = book.description();
  if (move.form == abi::kNames) return game.named_moves[move.kind];
  return formatted("{}{}{}", move.form == abi::kSteps ? square_name(from_square(move)) : "",
                   square_name(to_square(move)),
                   move.kind == 0 ? "" : "=" + game.kinds[move.kind].name);
}

}  // namespace stonezero
