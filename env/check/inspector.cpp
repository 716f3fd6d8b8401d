#include "env/check/inspector.h"

#include <algorithm>
#include <set>

#include "env/rules/mistake.h"
#include "env/rules/notation.h"
#include "env/rules/view.h"

namespace stonezero {
namespace {

constexpr int kProlongingTries = 16;
constexpr int kThoroughOdds = 8;  // one position in so many has every move played and written
constexpr std::string_view kEndAdvice =
    "give the description a turn_limit, or add a rule that ends it";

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

}  // namespace

// Calls it three times, the last with other bytes in its uninitialized variables.
template <class Call>
auto Inspector::steady(std::string_view function, StateRef at, const Call& call) {
  const auto fill_with = [filler = book_->table().filler](unsigned char byte) {
    if (filler != nullptr) *filler = byte;
  };
  auto first = call();
  const bool pure = same(first, call());
  fill_with(1);  // as a bool, a Player or a Stone, this is still a valid one
  const bool initialized = same(first, call());
  fill_with(0);
  const bool still_pure = initialized || same(first, call());
  if (!pure || !still_pure) {
    book_->fail(
        formatted("`{}` is not pure: called again in the same way, it gives something else; it "
                  "may use only its arguments and the options",
                  function),
        at);
  }
  if (!initialized) {
    book_->fail(
        formatted("what `{}` gives depends on uninitialized bytes; give every variable, and "
                  "every member of the Position, a value",
                  function),
        at);
  }
  return first;
}

InspectedGame Inspector::play(Random& random, bool from_random_setup, bool prolonged) {
  trace_->words = 0;
  State state = steady("initial", {}, [&] { return book_->initial(); });
  if (from_random_setup) {
    const Random seed(random.next());
    state = steady("random_setup", state, [&] {
      Random dice = seed;
      return book_->random_setup(dice);
    });
  }
  InspectedGame game;
  std::set<State> seen;
  while ((game.result = inspect_position(state).result) == Result::kNone) {
    if (!seen.insert(state).second) {
      book_->fail(
          formatted("the game may never end, since this position came again; {}", kEndAdvice),
          state);
    }
    if (std::ssize(game.steps) == kLongestGame) {
      book_->fail(formatted("the game may never end, since it is not over after {} moves; {}",
                            kLongestGame, kEndAdvice),
                  state);
    }
    const auto moves = steady("moves", state, [&] { return book_->moves(state); });
    if (book_->description().wins_in_one) inspect_hint(state, moves);
    if (game.steps.empty() || random.below(kThoroughOdds) == 0) inspect_moves(state, moves);
    const auto draw = [&] { return moves[random.below(static_cast<int>(moves.size()))]; };
    abi::Move move = draw();
    for (int tries = prolonged ? kProlongingTries : 0;
         tries > 0 && book_->status(book_->after(state, move)).over(); --tries) {
      move = draw();
    }
    game.steps.push_back({state, move});
    state = steady("play", state, [&] { return book_->after(game.steps.back().state, move); });
    look_for_a_loop(game.steps, state);
  }
  replay(game.steps, state);
  return game;
}

Status Inspector::inspect_position(StateRef state) {
  const Status status = steady("result", state, [&] { return book_->status(state); });
  const abi::Board board = steady("at", state, [&] { return book_->board(state); });
  if (book_->table().parse == nullptr) {
    steady("setup", state, [&] { return book_->setup(board, status.player); });
  }
  inspect_text(state);
  view_of(*book_, state);
  if (book_->table().margin != nullptr) book_->margin(state);
  if (book_->table().heuristic != nullptr && !status.over()) book_->heuristic(state);
  return status;
}

void Inspector::inspect_text(StateRef state) const {
  const std::string text = position_text(*book_, state);
  if (text.find('\n') != std::string::npos)
    book_->fail("a position's text must be one line", state);
  std::string fault = "is another position";
  try {
    if (parse_position(*book_, text) == state) return;
  } catch (const InputError& error) {
    if (!book_->status(state).over()) book_->moves(state);  // whose own mistake would be the cause
    fault = formatted("is refused ({})", error.what());
  }
  book_->fail(formatted("a position's text does not round-trip: read back, it {}; {}", fault,
                        book_->table().parse != nullptr
                            ? "`parse` must restore every member of the Position"
                            : "`setup` must restore every member of the Position, so declare as a "
                              "counter or a mark whatever the stones and the player do not tell"),
              state);
}

void Inspector::inspect_moves(StateRef state, const std::vector<abi::Move>& moves) const {
  std::set<std::string> texts;
  for (const abi::Move& move : moves) {
    const std::string text = path_of(*book_, state, move).move;
    const bool plain =
        std::ranges::all_of(text, [](char each) { return each > ' ' && each < 127; });
    if (text.empty() || text.size() > kLongestMoveText || !plain) {
      book_->fail(
          formatted("the text of {} is {}; it must be 1 to {} ASCII characters, with no space",
                    describe_move(move), quote(text), kLongestMoveText),
          state);
    }
    if (!texts.insert(lower(text)).second) {
      book_->fail(formatted("two moves have the text {}", quote(text)), state);
    }
    book_->status(book_->after(state, move));
  }
}

// A win that it misses costs only time. One that it invents would be learnt as the truth.
void Inspector::inspect_hint(StateRef state, const std::vector<abi::Move>& moves) const {
  uint8_t claimed = 0;
  book_->wins_in_one(only(state), &claimed);
  const Result win = win_for(book_->player(state));
  const auto wins = [&](auto& move) {
    return book_->status(book_->after(state, move)).result == win;
  };
  if (claimed != 0 && std::ranges::none_of(moves, wins)) {
    book_->fail("`wins_in_one` is true, and no move wins at once", state);
  }
}

// Random players seldom shuffle to and fro, but trained ones do. This tries to take back the last
// one or two moves, by steps the other way or by the same named moves.
void Inspector::look_for_a_loop(std::span<const Step> steps, StateRef now) const {
  for (const size_t length : {size_t{1}, size_t{2}}) {
    if (steps.size() < length) return;
    const std::span last = steps.last(length);
    State state = now;
    std::vector<std::string> line;
    for (const Step& step : last) line.push_back(describe_move(step.move));
    for (const Step& step : last) {
      if (step.move.form == abi::kPlaces || book_->status(state).over()) break;
      const abi::Move back = reversed(step.move);
      if (std::ranges::none_of(book_->moves(state),
                               [&](auto& each) { return same_move(each, back); }))
        break;
      line.push_back(describe_move(back));
      state = book_->after(state, back);
      if (state != last[0].state) continue;
      book_->fail(formatted("the game may never end, since {} lead back to this position; {}",
                            join(line, ", "), kEndAdvice),
                  state);
    }
  }
}

// A search goes back to old positions all the time, so nothing may be remembered outside them.
void Inspector::replay(const std::vector<Step>& steps, StateRef end) const {
  for (size_t i = steps.size(); i-- > 0;) {
    const auto& [state, move] = steps[i];
    const bool legal =
        !book_->status(state).over() &&
        std::ranges::any_of(book_->moves(state), [&](auto& each) { return same_move(each, move); });
    if (legal &&
        book_->after(state, move) == (i + 1 < steps.size() ? StateRef(steps[i + 1].state) : end))
      continue;
    book_->fail(
        formatted("`play` is not pure: after the game was played on, {} here {}; keep all that "
                  "changes in the Position",
                  describe_move(move), legal ? "gives another position" : "is no longer legal"),
        state);
  }
}

}  // namespace stonezero
