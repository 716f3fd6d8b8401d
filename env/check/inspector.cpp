#include "env/check/inspector.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "env/rules/notation.h"
#include "env/rules/view.h"

namespace stonezero {
namespace {

constexpr int kProlongingTries = 16;
constexpr int kThoroughOdds = 8;  // one position in so many has every move played and written
constexpr std::string_view kEndAdvice =
    "give the description a turn_limit, or add a rule that ends it";
constexpr std::string_view kDiceAdvice =
    "in place of rand() or other random numbers, list what may happen in `void chances(const "
    "Position&, ChanceList&) const`, as by `list.add(face)`, and read `move.outcome` in `play`";

bool same(const State& a, const State& b) { return a == b; }
bool same(Status a, Status b) { return a == b; }
bool same(const abi::Board& a, const abi::Board& b) { return same_board(a, b); }
bool same(const std::vector<abi::Move>& a, const std::vector<abi::Move>& b) {
  return std::ranges::equal(a, b, same_move);
}

abi::Move reversed(const abi::Move& move) {
  if (move.form != abi::kSteps) return move;
  return {abi::kSteps, move.kind, move.to_file, move.to_rank, move.from_file, move.from_rank};
}

bool is_legal(const RuleBook& book, StateRef state, const abi::Move& move) {
  return !book.status(state).over() &&
         std::ranges::any_of(book.moves(state), [&](auto& each) { return same_move(each, move); });
}

// Calls it three times, the last with other bytes in its uninitialized variables.
template <class Call>
auto steady(const RuleBook& book, std::string_view function, StateRef at, const Call& call) {
  const auto fill_with = [filler = book.table().filler](unsigned char byte) {
    if (filler != nullptr) *filler = byte;
  };
  auto first = call();
  const bool pure = same(first, call());
  fill_with(1);  // as a bool, a Player or a Stone, this is still a valid one
  const bool initialized = same(first, call());
  fill_with(0);
  const bool still_pure = initialized || same(first, call());
  if (!pure || !still_pure) {
    book.fail(
        formatted("`{}` is not pure: called again in the same way, it gives something else; it "
                  "may use only its arguments and the options; {}",
                  function, kDiceAdvice),
        at);
  }
  if (!initialized) {
    book.fail(formatted("what `{}` gives depends on uninitialized bytes; give every variable, and "
                        "every member of the Position, a value",
                        function),
              at);
  }
  return first;
}

void inspect_text(const RuleBook& book, StateRef state) {
  const std::string text = position_text(book, state);
  if (text.find('\n') != std::string::npos) book.fail("a position's text must be one line", state);
  std::string fault;
  try {
    const State read = parse_position(book, text);
    const auto own = std::as_bytes(book.position(state).words());
    const auto [was, now] = std::ranges::mismatch(own, std::as_bytes(read.words()));
    if (was == own.end()) return;
    fault = formatted(
        "is another position, in which byte {} of the Position, counted from 0, is {} and not {}",
        was - own.begin(), static_cast<int>(*now), static_cast<int>(*was));
  } catch (const InputError& error) {
    if (!book.status(state).over()) book.moves(state);  // whose own mistake would be the cause
    fault = formatted("is refused ({})", error.what());
  }
  book.fail(formatted("a position's text does not round-trip: read back, it {}; {}", fault,
                      book.table().parse != nullptr
                          ? "`parse` must restore every member of the Position"
                          : "`setup` must restore every member of the Position, so declare as a "
                            "counter or a mark whatever the stones and the player do not tell"),
            state);
}

Status inspect_position(const RuleBook& book, StateRef state) {
  const Status status = steady(book, "result", state, [&] { return book.status(state); });
  const abi::Board board = steady(book, "at", state, [&] { return book.board(state); });
  if (book.table().parse == nullptr) {
    steady(book, "setup", state, [&] { return book.setup(board, status.player); });
  }
  inspect_text(book, state);
  view_of(book, state);
  if (!book.is_duel()) return status;  // the rest are of no use to it
  if (book.table().margin != nullptr) book.margin(state);
  if (book.table().heuristic != nullptr && !status.over()) book.heuristic(state);
  return status;
}

void inspect_moves(const RuleBook& book, StateRef state, const std::vector<abi::Move>& moves) {
  std::set<std::string> texts;
  for (const abi::Move& move : moves) {
    const std::string text = move.form == abi::kOutcomes ? move_text(book, state, move)
                                                         : path_of(book, state, move).move;
    const bool plain =
        std::ranges::all_of(text, [](char each) { return each > ' ' && each < 127; });
    if (text.empty() || text.size() > kLongestMoveText || !plain) {
      book.fail(
          formatted("the text of {} is {}; it must be 1 to {} ASCII characters, with no space",
                    describe_move(move), quote(text), kLongestMoveText),
          state);
    }
    if (!texts.insert(lower(text)).second) {
      book.fail(formatted("two moves have the text {}", quote(text)), state);
    }
    book.status(book.after(state, move));
  }
}

// A win that it misses costs only time. One that it invents would be learnt as the truth.
void inspect_hint(const RuleBook& book, StateRef state, const std::vector<abi::Move>& moves) {
  uint8_t claimed = 0;
  book.wins_in_one(only(state), &claimed);
  const Result win = win_for(book.player(state));
  const auto wins = [&](auto& move) { return book.status(book.after(state, move)).result == win; };
  if (claimed != 0 && std::ranges::none_of(moves, wins)) {
    book.fail("`wins_in_one` is true, and no move wins at once", state);
  }
}

// Either hint, if it is false, would let a repetition pass unseen.
void inspect_history(const RuleBook& book, const std::vector<Step>& steps, StateRef end) {
  std::set<State> closed;  // the identities from before an irreversible move
  std::vector<State> open;
  for (size_t i = 0; i < steps.size(); ++i) {
    const auto& [state, move] = steps[i];
    const StateRef next = i + 1 < steps.size() ? StateRef(steps[i + 1].state) : end;
    book.identity(state, open.emplace_back(book.position_words()).data());
    if (closed.contains(open.back())) {
      book.fail("`irreversible` was true of a move, and a position from before it came again",
                state);
    }
    if (book.irreversible(state, move)) {
      closed.insert(open.begin(), open.end());
      open.clear();
    }
    if (!book.description().stones_stay || move.form != abi::kPlaces) continue;
    const uint8_t own = stone_code(0, index(book.player(state)));
    const abi::Board before = book.board(state);
    const abi::Board after = book.board(next);
    const int placed = book.geometry().number(to_square(move));
    for (const int cell : book.geometry().cells()) {
      const int gain = (after.stones[cell] == own ? 1 : 0) - (before.stones[cell] == own ? 1 : 0);
      if (gain == (cell == placed ? 1 : 0)) continue;
      book.fail(formatted("stones_stay is false: see the mover's stone on {} after {}",
                          square_name(book.geometry().square(cell)), describe_move(move)),
                state);
    }
  }
}

// Random players seldom shuffle to and fro, but trained ones do. This tries to take back the last
// one or two moves, by steps the other way or by the same named moves.
void look_for_a_loop(const RuleBook& book, std::span<const Step> steps, StateRef now) {
  for (const size_t length : {size_t{1}, size_t{2}}) {
    if (steps.size() < length) return;
    const std::span last = steps.last(length);
    State state = now;
    std::vector<std::string> line;
    for (const Step& step : last) line.push_back(describe_move(step.move));
    for (const Step& step : last) {
      const abi::Move back = reversed(step.move);
      if (back.form == abi::kPlaces || back.form == abi::kOutcomes || !is_legal(book, state, back))
        break;
      line.push_back(describe_move(back));
      state = book.after(state, back);
      if (state != last[0].state) continue;
      book.fail(formatted("the game may never end, since {} lead back to this position; {}",
                          join(line, ", "), kEndAdvice),
                state);
    }
  }
}

// A search goes back to old positions all the time, so nothing may be remembered outside them.
void replay(const RuleBook& book, const std::vector<Step>& steps, StateRef end) {
  for (size_t i = steps.size(); i-- > 0;) {
    const auto& [state, move] = steps[i];
    const bool legal = is_legal(book, state, move);
    if (legal &&
        book.after(state, move) == (i + 1 < steps.size() ? StateRef(steps[i + 1].state) : end))
      continue;
    book.fail(
        formatted("`play` is not pure: after the game was played on, {} here {}; keep all that "
                  "changes in the Position; {}",
                  describe_move(move), legal ? "gives another position" : "is no longer legal",
                  kDiceAdvice),
        state);
  }
}

}  // namespace

InspectedGame inspect_game(const RuleBook& book, Random& random, bool from_random_setup,
                           bool prolonged) {
  State state = steady(book, "initial", {}, [&] { return book.initial(); });
  if (from_random_setup) {
    const Random seed(random.next());
    state = steady(book, "random_setup", state, [&] {
      Random dice = seed;
      return book.random_setup(dice);
    });
  }
  InspectedGame game;
  std::set<State> seen;
  while ((game.result = inspect_position(book, state).result) == Result::kNone) {
    // Dice may bring a position back, and still end the game.
    if (!game.steps.empty() && game.steps.back().move.form == abi::kOutcomes) seen.clear();
    if (!seen.insert(state).second) {
      book.fail(formatted("the game may never end, since this position came again; {}", kEndAdvice),
                state);
    }
    if (game.steps.size() == GameInfo{.chance = book.has_chance()}.longest_game()) {
      book.fail(formatted("the game may never end, since it is not over after {} moves; {}",
                          game.steps.size(), kEndAdvice),
                state);
    }
    const char* lister = book.status(state).chance ? "chances" : "moves";
    const auto moves = steady(book, lister, state, [&] { return book.moves(state); });
    if (book.description().wins_in_one && book.is_duel()) inspect_hint(book, state, moves);
    if (game.steps.empty() || random.below(kThoroughOdds) == 0) inspect_moves(book, state, moves);
    const auto draw = [&] { return random_move(moves, random); };
    abi::Move move = draw();
    for (int tries = prolonged && !book.has_chance() ? kProlongingTries : 0;
         tries > 0 && book.status(book.after(state, move)).over(); --tries) {
      move = draw();
    }
    game.steps.push_back({state, move});
    state = steady(book, "play", state, [&] { return book.after(game.steps.back().state, move); });
    look_for_a_loop(book, game.steps, state);
  }
  replay(book, game.steps, state);
  game.end = state;
  if (!book.description().repetition.empty()) inspect_history(book, game.steps, state);
  return game;
}

}  // namespace stonezero
