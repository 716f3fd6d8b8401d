#include "env/derived/survey.h"

#include <algorithm>
#include <cmath>

#include "core/hash.h"
#include "env/rules/description.h"
#include "env/rules/mistake.h"
#include "env/rules/notation.h"

namespace stonezero {
namespace {

constexpr int kFewestGames = 8;
constexpr int kMostGames = 2000;
constexpr size_t kLongestSurveyedGame = 1500;
constexpr size_t kWork = 2'000'000;  // in squares and moves, summed over the positions

void add_description(const RuleBook& book, Hash& hash) {
  const contract::Description& game = book.description();
  hash.add_text(game.name);
  hash.add_text(rules_text(book.options_in_force()));
  hash.add(game.files, game.ranks, game.turn_limit, book.table().forms, game.marks.size());
  for (const int hole : book.geometry().holes()) hash.add(hole);
  for (const contract::Kind& kind : game.kinds) hash.add(kind.letters.size());
  for (const contract::Counter& counter : game.counters) hash.add(counter.most, counter.shared);
  for (const contract::Offset step : game.steps) hash.add(step.files, step.ranks);
  hash.add(game.named_moves.size());
  // Only where they are used, so that other games keep their fingerprints.
  if (!game.repetition.empty()) hash.add_text(game.repetition).add(game.history);
  if (game.seats != 2) hash.add_text("seats").add(game.seats);
  for (const contract::Offset way : game.named_ways) hash.add(way.files, way.ranks);
  if (book.pile_layers() > 0) hash.add(game.most_count, game.tallest_stack);
  for (const auto& [from, to] : game.steps_with_kinds)
    hash.add(from.file, from.rank, to.file, to.rank);
}

// Not the position's bytes, which are the game's own affair.
void add_position(const RuleBook& book, StateRef state, const abi::Board& board, Status status,
                  Hash& hash) {
  const int squares = book.geometry().squares();
  hash.add(status.player, status.result);
  for (int square = 0; square < squares; ++square)
    hash.add(board.stones[square], board.marks[square]);
  for (const auto& both : board.counters) hash.add(both[0], both[1]);
  for (int seat = 2; seat < book.seats(); ++seat) {
    for (size_t i = 0; i < book.description().counters.size(); ++i)
      hash.add(counter_of(board, i, seat));
  }
  if (book.pays_score()) hash.add(book.scores(state)[0]);
  for (int layer = 0; layer < board.layers; ++layer) {
    for (int square = 0; square < squares; ++square) hash.add(board.piles[layer][square]);
  }
  if (status.over() || book.table().features == nullptr) return;
  const abi::Features own = book.features(state);
  for (int square = 0; square < squares; ++square) hash.add(own.planes, own.squares[square]);
  for (int i = 0; i < own.numbers; ++i) hash.add(own.values[i], own.choices[i]);
}

bool fills_empty_cells(const Geometry& geometry, const abi::Board& board,
                       const std::vector<abi::Move>& moves) {
  const auto empty = [&](int cell) { return board.stones[cell] == 0; };
  return std::ssize(moves) == std::ranges::count_if(geometry.cells(), empty) &&
         std::ranges::all_of(moves, [&](const abi::Move& move) {
           return move.form == abi::kPlaces && move.kind == 0 &&
                  empty(geometry.number(to_square(move)));
         });
}

// Moves are drawn from the sorted list, so the order in which a game lists them is no rule.
std::vector<Step> play_games(const RuleBook& book, Survey& survey, Hash& hash) {
  std::vector<Step> steps;
  size_t work = 0;
  for (int number = 0; number < kFewestGames || (number < kMostGames && work < kWork); ++number) {
    Random random(substream(0, number));
    State state = book.initial();
    for (size_t length = 0; length < kLongestSurveyedGame; ++length) {
      const Status status = book.status(state);
      const abi::Board board = book.board(state);
      add_position(book, state, board, status, hash);
      if (status.over() && length == 0) book.fail("the game is over before it begins", state);
      if (status.over()) break;
      const std::vector<abi::Move> moves = book.moves(state);
      for (const abi::Move& move : moves) {
        std::apply([&](auto... fields) { hash.add(fields...); }, fields_of(move));
      }
      survey.most_moves_seen = std::max(survey.most_moves_seen, static_cast<int>(moves.size()));
      survey.moves_are_empty_cells &=
          status.chance || fills_empty_cells(book.geometry(), board, moves);
      work += 32 + book.geometry().squares() + moves.size();
      steps.push_back({state, random_move(moves, random)});
      state = book.after(state, steps.back().move);
    }
  }
  return steps;
}

// Whether the board, with its counters and marks, is all that there is to a position.
bool board_is_whole(const RuleBook& book, const std::vector<Step>& steps) try {
  return std::ranges::all_of(steps, [&](const Step& step) {
    const State made = book.setup(book.board(step.state), book.status(step.state).player);
    return book.position(made) == book.position(step.state);
  });
} catch (const GameMistake&) {
  return false;
}

void find_symmetries(const RuleBook& book, const std::vector<Step>& steps, Survey& survey) {
  const std::vector<BoardMap> maps = book.geometry().maps();
  const auto holds = [&](int map, bool swap_colours) {
    const SymmetryTrial trial(book, maps[map], swap_colours);
    return std::ranges::all_of(steps,
                               [&](const Step& step) { return trial.difference(step).empty(); });
  };
  const auto& stated = book.description().symmetries;
  const std::vector<int> group = book.geometry().group(stated);
  if (!board_is_whole(book, steps)) return;
  survey.symmetries = group;
  for (int map = 0; map < std::ssize(maps); ++map) {
    if (stated.empty() && map > 0 && holds(map, false)) survey.symmetries.push_back(map);
    if (book.seats() > 1 && !survey.colour_swap && holds(map, true)) survey.colour_swap = map;
  }
}

std::string brief(const Hash& hash) { return hash.text().substr(0, 8); }

// The description is in it only as far as that is a rule which the games may not reach.
std::string transcript_of(const RuleBook& book, const std::vector<Step>& steps) {
  Hash hash;
  hash.add_text(rules_text(book.options_in_force())).add(book.description().turn_limit);
  try {
    for (const auto& [state, move] : steps) {
      hash.add_text(position_text(book, state)).add_text(move_text(book, state, move));
      const Status next = book.status(book.after(state, move));
      hash.add(book.moves(state).size(), next.player, next.result);
    }
  } catch (const GameMistake&) {
    hash.add(0);  // `check` explains it
  }
  return brief(hash);
}

void hash_layout(const contract::Description& game, Survey& survey) {
  std::vector<std::string> names;
  names.reserve(game.kinds.size() + game.counters.size() + game.marks.size() +
                game.named_moves.size());
  for (const contract::Kind& kind : game.kinds) names.push_back("kind " + kind.name);
  for (const contract::Counter& counter : game.counters) names.push_back("counter " + counter.name);
  for (const std::string& mark : game.marks) names.push_back("mark " + mark);
  for (const std::string& move : game.named_moves) names.push_back("move " + move);
  // The map is how the second player's inputs are turned.
  survey.edition.order =
      brief(Hash().add_text(join(names, "\n")).add(survey.colour_swap.value_or(0)));
  std::ranges::sort(names);
  survey.edition.names = brief(Hash().add_text(join(names, "\n")));
}

}  // namespace

Survey survey_game(const RuleBook& book) {
  Survey survey;
  Hash hash;
  add_description(book, hash);
  const std::vector<Step> steps = play_games(book, survey, hash);
  find_symmetries(book, steps, survey);
  hash.add(survey.colour_swap.value_or(-1));
  survey.fingerprint = hash.text();
  survey.edition.transcript = transcript_of(book, steps);
  survey.edition.letters = brief(Hash().add_text(side_letters(book.description())));
  hash_layout(book.description(), survey);
  return survey;
}

std::string Survey::encode() const {
  return formatted("{} {} {} {:d} {} {}\n", fingerprint, edition.text(), most_moves_seen,
                   moves_are_empty_cells, colour_swap.value_or(-1), join(symmetries, " "));
}

BoardMap Survey::view(const Geometry& geometry, int seat) const {
  const std::vector<BoardMap> maps = geometry.maps();
  const BoardMap& turn = maps[colour_swap.value_or(0)];
  BoardMap map = maps[0];
  for (; seat > 0; --seat) {
    map = {turn(map.file_step), turn(map.rank_step), turn(map.origin), std::move(map.squares)};
    for (uint16_t& square : map.squares) square = turn.squares[square];
  }
  return map;
}

std::optional<Survey> Survey::decode(std::string_view text, const Geometry& geometry) {
  const auto parts = words(text);
  if (parts.size() < 6 || !text.ends_with('\n') || !Hash::is_text(parts[0])) return std::nullopt;
  std::vector<int> numbers;
  for (const std::string_view part : std::span(parts).subspan(2)) {
    numbers.push_back(static_cast<int>(parse_integer(part).value_or(-1)));
  }
  Survey survey = {std::string(parts[0]),
                   Edition::parse(parts[1]),
                   numbers[0],
                   numbers[1] == 1,
                   std::nullopt,
                   {numbers.begin() + 3, numbers.end()}};
  if (numbers[2] >= 0) survey.colour_swap = numbers[2];
  const auto [lowest, highest] = std::ranges::minmax(survey.symmetries);
  if (lowest < 0 || std::max(highest, numbers[2]) >= std::ssize(geometry.maps()))
    return std::nullopt;
  return survey;
}

abi::Board SymmetryTrial::image(const abi::Board& board) const {
  abi::Board mapped;
  map_squares(board, map_.squares, mapped);
  if (seats_on_ != 0) pass_round(book_->description(), seats_on_, mapped);
  return mapped;
}

Status SymmetryTrial::image(Status status) const {
  if (seats_on_ == 0) return status;
  const int seats = book_->seats();
  status.player = nth_player((index(status.player) + seats_on_) % seats);
  const int passed = winners_of(status.result, seats) << seats_on_;
  if (status.over())
    status.result = result_for((passed | passed >> seats) & ((1 << seats) - 1), seats);
  return status;
}

// An outcome's number may name a square, so its image is any that is as likely and leads there.
bool SymmetryTrial::outcomes_match(StateRef original, StateRef mapped,
                                   const abi::Move& outcome) const {
  const std::vector<abi::Move> own = book_->moves(original);
  const std::vector<abi::Move> images = book_->moves(mapped);
  if (own.size() != images.size()) return false;
  const auto listed = std::ranges::find(own, outcome.kind, &abi::Move::kind);
  const State next = book_->after(original, outcome);
  const Status status = image(book_->status(next));
  const State wanted = book_->setup(image(book_->board(next)), status.player);
  const double weight = weight_of(*listed) * total_weight(images) / total_weight(own);
  return book_->status(wanted) == status && std::ranges::any_of(images, [&](const abi::Move& each) {
           return std::abs(weight_of(each) - weight) < 1e-6 * weight &&
                  book_->after(mapped, each) == wanted;
         });
}

std::string_view SymmetryTrial::difference(const Step& step) const try {
  const RuleBook::MadeUp made_up(*book_);
  // The rule of repetition treats all squares and both players alike, so histories are left out.
  const State original = book_->position(step.state);
  const State mapped = book_->position(
      book_->setup(image(book_->board(original)), image(book_->status(original)).player));
  const auto matches = [&](StateRef state, StateRef candidate) -> std::string_view {
    if (book_->status(candidate) != image(book_->status(state))) return "the result or the player";
    return same_board(book_->board(candidate), image(book_->board(state))) ? "" : "the board";
  };
  if (const auto differs = matches(original, mapped); !differs.empty()) return differs;
  const abi::Text validate = book_->table().validate;
  if (validate != nullptr && !book_->own_text(validate, "validate", mapped).empty()) {
    return "the answer of `validate`";
  }
  if (step.move.form == abi::kOutcomes) {
    return outcomes_match(original, mapped, step.move) ? "" : "what chance may bring";
  }
  const contract::Description& game = book_->description();
  std::vector<abi::Move> moves = book_->moves(original);
  for (abi::Move& move : moves) move = image_of(game, move, map_);
  std::ranges::sort(moves, {}, fields_of);
  if (!std::ranges::equal(moves, book_->moves(mapped), same_move)) return "the list of moves";
  return matches(book_->after(original, step.move),
                 book_->after(mapped, image_of(game, step.move, map_)))
                 .empty()
             ? ""
             : "the outcome of a move";
} catch (const GameMistake&) {
  return "the list of moves";  // the image is a position that the game's code does not expect
}

}  // namespace stonezero
