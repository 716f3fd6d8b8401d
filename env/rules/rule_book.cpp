#include "env/rules/rule_book.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/per_thread.h"
#include "env/rules/description.h"
#include "env/rules/mistake.h"
#include "env/rules/notation.h"

namespace stonezero {
namespace {

constexpr size_t kChunk = 64;  // rows whose flags fit on the stack
constexpr const char* kNoPlayer = "`player` gave none of the description's players";

bool is_sound_outcome(const abi::Move& move) {
  return move.form == abi::kOutcomes && abi::is_sound_outcome(move.kind, move.to_rank);
}

abi::Rows rows_of(StateSpan states) {
  return {const_cast<uint64_t*>(states.data()), states.stride() * sizeof(uint64_t), states.size()};
}

}  // namespace

RuleBook::RuleBook(const abi::Table& table, const RuleOptions& given, CallTrace* trace)
    : table_(&table),
      trace_(trace),
      instance_(nullptr, table.destroy),
      description_(create(given)),
      geometry_(description_),
      adds_turns_(description_.turn_limit > 0 && table.counts_turns == 0),
      position_words_(std::max<size_t>(kSmallStateWords,
                                       ((table.position_bytes + 7) / 8) + (adds_turns_ ? 1 : 0))),
      pile_layers_(description_.most_count > 0 || description_.tallest_stack > 1
                       ? description_.tallest_stack
                       : 0) {
  if (!description_.repetition.empty()) history_ = std::make_unique<History>(*this);
}

template <class Call>
void RuleBook::call(const char* function, StateSpan states, const abi::Move* move,
                    const Call& work) const {
  const StateRef state = states.size() == 1 ? states[0] : StateRef();
  if (trace_ != nullptr) [[unlikely]] {
    std::strncpy(trace_->function.data(), function, trace_->function.size() - 1);
    if (!state.words().empty()) trace_->keep(state);
    trace_->move = move == nullptr ? std::nullopt : std::optional(*move);
    ++trace_->calls;
  }
  if (const abi::Failure failure = work(); failure != nullptr) [[unlikely]] {
    const std::string with =
        move == nullptr || states.size() > 1 ? "" : " of " + describe_move(*move);
    fail(formatted("`{}`{} failed: {}", function, with, failure), state);
  }
}

void RuleBook::fail(const std::string& mistake, StateRef state) const {
  // Writing the position calls the game again, and that may fail too.
  thread_local bool writing = false;
  std::string where = "; `stonezero check` may show where";
  if (!state.words().empty() && trace_ == nullptr && !std::exchange(writing, true)) {
    try {
      where = ", at position " + position_text(*this, state);
    } catch (const GameMistake&) {  // NOLINT(bugprone-empty-catch): the first mistake is the news
    }
    writing = false;
  }
  throw GameMistake(formatted("a mistake in the game {}: {}{}", description_.name, mistake, where),
                    mistake, state);
}

void RuleBook::players(StateSpan states, Player* out) const {
  call("player", states, nullptr, [&] {
    return table_->players(instance(), rows_of(states), reinterpret_cast<uint8_t*>(out));
  });
  for (size_t row = 0; row < states.size(); ++row) {
    if (index(out[row]) >= seats()) fail(kNoPlayer, states[row]);
  }
}

Result RuleBook::settled(Result given, StateRef state) const {
  if (given == Result::kOver || given == Result::kDraw) {
    return seats() == 1 ? Result::kOver : Result::kDraw;
  }
  const int winners = winners_of(given);
  if (winners == 0 || winners >> seats() != 0) {
    fail("`result` gave a winner who is none of the description's players", state);
  }
  return pays_score() ? Result::kOver : result_for(winners, seats());
}

void RuleBook::statuses(StateSpan states, Status* out) const {
  auto* const pairs = reinterpret_cast<uint8_t*>(out);  // spread out below, from the last
  call("result", states, nullptr,
       [&] { return table_->statuses(instance(), rows_of(states), pairs); });
  const int players = seats();
  const Result last_settled = players == 2 ? Result::kDraw : Result::kNone;
  for (size_t row = states.size(); row-- > 0;) {
    const uint8_t player = pairs[2 * row];
    const auto result = static_cast<Result>(pairs[(2 * row) + 1]);
    out[row] = {nth_player(player), result};
    if (player < players && result <= last_settled) [[likely]] {
      continue;
    }
    const Player mover = nth_player(player & ~abi::kChanceBit);
    if (index(mover) >= players) fail(kNoPlayer, states[row]);
    out[row] = result == Result::kNone ? Status{mover, result, true}
                                       : Status{mover, settled(result, states[row])};
  }
  for (size_t row = 0; adds_turns_ && row < states.size(); ++row) {
    if (out[row].over() || turns(states[row]) < description_.turn_limit) continue;
    out[row] = {out[row].player, settled(Result::kDraw, states[row])};
  }
  for (size_t row = 0; states.stride() > position_words_ && row < states.size(); ++row) {
    const Result verdict = history_->verdict(states[row]);
    if (verdict != Result::kNone) out[row].result = verdict;
  }
}

void RuleBook::play(MutableStateSpan states, const abi::Move* moves) const {
  if (states.stride() > position_words_) {
    for (size_t row = 0; row < states.size(); ++row) history_->play(states.data(row), moves[row]);
    return;
  }
  for (size_t first = 0; first < states.size(); first += kChunk) {
    const MutableStateSpan part = states.subspan(first, std::min(kChunk, states.size() - first));
    std::array<uint8_t, kChunk> turned;
    call("play", part, moves + first, [&] {
      return table_->play(instance(), rows_of(part), moves + first,
                          adds_turns_ ? turned.data() : nullptr);
    });
    for (size_t row = 0; adds_turns_ && row < part.size(); ++row) {
      // A solo game's turn is a move.
      const bool moved = seats() == 1 && moves[first + row].form != abi::kOutcomes;
      part.data(row)[position_words_ - 1] += moved ? 1 : turned[row];
    }
  }
}

void RuleBook::boards(StateSpan states, abi::Board* out) const {
  for (size_t row = 0; row < states.size(); ++row) {
    abi::Board& board = out[row];
    board.files = description_.files;
    board.ranks = description_.ranks;
    board.turns = adds_turns_ ? turns(states[row]) : 0;
    board.players = seats();
    board.layers = pile_layers_;
    std::memset(board.counters, 0, sizeof board.counters);
    std::memset(board.marks, 0, geometry_.squares());
  }
  for (size_t row = 0; (seats() > 2 || pile_layers_ > 0) && row < states.size(); ++row) {
    if (seats() > 2) std::memset(out[row].later_counters, 0, sizeof out[row].later_counters);
    for (int layer = 0; layer < pile_layers_; ++layer) {
      std::memset(out[row].piles[layer], 0, geometry_.squares());
    }
  }
  const size_t together = table_->version < 3 ? 1 : states.size();  // its boards are shorter
  for (size_t first = 0; first < states.size(); first += together) {
    const StateSpan part = states.subspan(first, together);
    call("at", part, nullptr,
         [&] { return table_->boards(instance(), rows_of(part), out + first); });
  }
}

void RuleBook::list_moves(StateSpan unfinished, abi::Move* out, int room, int* counts,
                          abi::Placed* placed) const {
  if (placed != nullptr) std::fill_n(placed, unfinished.size(), abi::Placed{});
  call("moves", unfinished, nullptr, [&] {
    return placed == nullptr || table_->version == 1
               ? table_->moves(instance(), rows_of(unfinished), out, room, counts)
               : table_->moves_apart(instance(), rows_of(unfinished), out, room, counts, placed);
  });
  for (size_t row = 0; unfinished.stride() > position_words_ && row < unfinished.size(); ++row) {
    if (counts[row] > room) continue;
    counts[row] = history_->drop_forbidden(unfinished[row], out + (row * room), counts[row],
                                           placed == nullptr ? nullptr : placed + row);
  }
}

void RuleBook::setup(const abi::Board& board, Player player, uint64_t* position) const {
  call("setup", {}, nullptr,
       [&] { return table_->setup(instance(), &board, index(player), position); });
  if (adds_turns_) position[position_words_ - 1] = board.turns;
}

int RuleBook::moves_out_of_turn(abi::Board& board, Player player, abi::Move* out, int room,
                                abi::Placed* placed) const try {
  const MadeUp made_up(*this);
  std::memset(board.marks, 0, geometry_.squares());
  std::array<uint64_t, kMostPositionWords> words;
  std::fill_n(words.data(), position_words_, 0);
  setup(board, player, words.data());
  const StateRef state(words.data(), position_words_);
  int count = 0;
  *placed = {};
  if (status(state) == Status{player}) list_moves(only(state), out, room, &count, placed);
  return count;
} catch (const GameMistake&) {
  *placed = {};
  return 0;
}

State RuleBook::without_history(StateRef state) const {
  State whole(state_words());
  std::copy_n(state.data(), position_words_, whole.data());
  return whole;
}

void RuleBook::identity(StateRef state, uint64_t* position) const {
  const size_t own_words = (table_->position_bytes + 7) / 8;
  std::fill(position + own_words - 1, position + position_words_, 0);
  if (table_->identity == nullptr) {
    std::copy_n(state.data(), own_words, position);
    return;
  }
  call("identity", only(state), nullptr,
       [&] { return table_->identity(instance(), state.data(), position); });
}

bool RuleBook::irreversible(StateRef state, const abi::Move& move) const {
  int answer = 0;
  if (table_->irreversible == nullptr) return false;
  call("irreversible", only(state), &move,
       [&] { return table_->irreversible(instance(), state.data(), &move, &answer); });
  return answer != 0;
}

State RuleBook::initial() const {
  State state(state_words());
  call("initial", {}, nullptr, [&] { return table_->initial(instance(), state.data()); });
  return state;
}

State RuleBook::setup(const abi::Board& board, Player player) const {
  State state(state_words());
  setup(board, player, state.data());
  return state;
}

Player RuleBook::player(StateRef state) const {
  Player player{};
  players(only(state), &player);
  return player;
}

Status RuleBook::status(StateRef state) const {
  Status status;
  statuses(only(state), &status);
  return status;
}

State RuleBook::after(State state, const abi::Move& move) const {
  play(only_mutable(state), &move);
  return state;
}

abi::Board RuleBook::empty_board() const {
  abi::Board board{};
  board.files = description_.files;
  board.ranks = description_.ranks;
  board.layers = pile_layers_;
  board.players = seats();
  return board;
}

abi::Board RuleBook::board(StateRef state) const {
  abi::Board board = empty_board();
  boards(only(state), &board);
  for (int square = 0; square < geometry_.squares(); ++square) {
    const auto name = [&] { return square_name(geometry_.square(square)); };
    if (board.stones[square] != 0 && stone_letter(description_, board.stones[square]) == 0) {
      fail(formatted("`at` gave a stone on {} that is not among the description's kinds; a kind "
                     "needs a letter for each player who has it, and is neutral if it has only one",
                     name()),
           state);
    }
    if (board.marks[square] >> description_.marks.size() != 0) {
      fail(formatted("{} has a mark that is not among the description's", name()), state);
    }
  }
  check_counters(board, state);
  if (pile_layers_ > 0) check_piles(board, state);
  return board;
}

void RuleBook::check_counters(const abi::Board& board, StateRef state) const {
  for (size_t i = 0; i < abi::kMostCounters; ++i) {
    const bool declared = i < description_.counters.size();
    for (int seat = 0; seat < seats(); ++seat) {
      const int value = counter_of(board, i, seat);
      if (value == 0) continue;
      if (!declared) fail(formatted("counter {} is not among the description's", i), state);
      const contract::Counter& counter = description_.counters[i];
      if (counter.shared && seat > 0) fail("the shared " + counter.name + " got a player", state);
      if (value > 0 && value <= counter.most) continue;
      fail(formatted("the counter {} is {}, outside its range of 0 to {}", counter.name, value,
                     counter.most),
           state);
    }
  }
}

void RuleBook::check_piles(const abi::Board& board, StateRef state) const {
  for (int square = 0; square < geometry_.squares(); ++square) {
    const auto refuse = [&](std::string_view fault) {
      fail(formatted("{} has {}", square_name(geometry_.square(square)), fault), state);
    };
    const int count = board.piles[0][square];
    if (count > description_.most_count) refuse(formatted("a count of {}, over most_count", count));
    if (count > 0 && !geometry_.is_cell(geometry_.square(square))) refuse("a count, and is a hole");
    for (int depth = 1; depth < pile_layers_ && board.piles[depth][square] != 0; ++depth) {
      if (board.stones[square] == 0) refuse("a stack, and `at` gives no stone for its top");
      if (stone_letter(description_, board.piles[depth][square]) == 0) {
        refuse("a stone in its stack that is not among the description's kinds");
      }
    }
  }
}

std::vector<abi::Move> RuleBook::moves(StateRef unfinished) const {
  std::vector<abi::Move> list(64);
  int count = 0;
  list_moves(only(unfinished), list.data(), static_cast<int>(list.size()), &count);
  const int most = description_.most_moves > 0 ? description_.most_moves : kMostLegalMoves;
  if (count > most)
    fail(formatted("{} moves are listed, and {} is the most", count, most), unfinished);
  if (count == 0) {
    fail(formatted("there is no move{}, and yet `result` says that the game goes on; end it, or "
                   "list a pass",
                   has_chance() ? " and no outcome" : ""),
         unfinished);
  }
  const bool cut_short = count > std::ssize(list);
  list.resize(count);
  if (cut_short) list_moves(only(unfinished), list.data(), count, &count);
  list.resize(
      std::min<size_t>(count, list.size()));  // repetitions are taken only from a whole list

  for (const abi::Move& move : list) check(move, unfinished);
  std::ranges::sort(list, {}, fields_of);
  if (list[0].form == abi::kOutcomes) {
    const auto again = std::ranges::adjacent_find(list, {}, &abi::Move::kind);
    if (again != list.end()) {
      fail(formatted("`chances` lists {} twice; list it once, with the sum of the weights",
                     describe_move(*again)),
           unfinished);
    }
  }
  if (const auto twice = std::ranges::adjacent_find(list, same_move); twice != list.end()) {
    fail(formatted("`moves` lists a duplicate move: {}", describe_move(*twice)), unfinished);
  }
  return list;
}

std::span<const abi::Move> RuleBook::outcomes(StateRef state, int most) const {
  auto& list = per_thread<std::vector<abi::Move>, struct ListedOutcomes>();
  if (std::ssize(list) < most) list.resize(most);
  int count = 0;
  list_moves(only(state), list.data(), most, &count);
  if (count == 0 || count > most) refuse_count(count, state);
  const std::span listed(list.data(), count);
  if (!std::ranges::all_of(listed, is_sound_outcome)) {
    moves(state);  // which says what is wrong, if it can
    fail("`chances` is not pure: it lists outcomes only now and then", state);
  }
  return listed;
}

void RuleBook::draw(StateSpan states, const double* shares, int most, abi::Move* out) const {
  const bool own = table_->version >= 4;
  if (own) {
    call("chances", states, nullptr,
         [&] { return table_->draw(instance(), rows_of(states), shares, most, out); });
  }
  for (size_t row = 0; row < states.size(); ++row) {
    if (own && static_cast<unsigned>(out[row].kind) < abi::kMostOutcomes) continue;
    out[row] = outcome_at(outcomes(states[row], most), shares[row]);  // which says what is wrong
  }
}

void RuleBook::refuse_count(int count, StateRef state) const {
  moves(state);  // which says what is wrong, unless it is only the bound
  fail(formatted(
           "{} moves are listed, far more than in random games; set the description's most_moves",
           count),
       state);
}

void RuleBook::check(const abi::Move& move, StateRef state) const {
  if (move.form == abi::kNames || is_sound_outcome(move)) return;
  if (move.form == abi::kOutcomes) {
    fail(formatted("`chances` lists {} with the weight {}; an outcome is from 0 to {}, and a "
                   "weight is finite and not negative",
                   describe_move(move), weight_of(move), abi::kMostOutcomes - 1),
         state);
  }
  const auto refuse = [&](std::string_view fault) {
    fail(formatted("`moves` lists {}, {}", describe_move(move), fault), state);
  };
  if (!geometry_.is_cell(from_square(move)) || !geometry_.is_cell(to_square(move))) {
    const contract::Squares board(geometry_.files(), geometry_.ranks());
    const bool inside = board.contains(from_square(move)) && board.contains(to_square(move));
    refuse(inside ? "which is off the board, in a hole" : "which is off the board");
  }
  if (move.kind < 0 || move.kind >= std::ssize(description_.kinds)) {
    refuse("whose kind is not among the description's");
  }
  if (move.form != abi::kSteps) return;
  const contract::Offset way = to_square(move) - from_square(move);
  if (way == contract::Offset{}) refuse("which goes nowhere; use `place` for a move of one square");
  if (!description_.steps.empty() && std::ranges::count(description_.steps, way) == 0) {
    refuse(formatted("and {{{}, {}}} is not among the description's steps", way.files, way.ranks));
  }
  const auto& with_kinds = description_.steps_with_kinds;
  if (move.kind != 0 && !with_kinds.empty() &&
      std::ranges::count(with_kinds, std::array{from_square(move), to_square(move)}) == 0) {
    refuse("which is not among the description's steps_with_kinds");
  }
}

int RuleBook::turns(StateRef state) const {
  return adds_turns_ ? static_cast<int>(state.data()[position_words_ - 1]) : board(state).turns;
}

std::string RuleBook::own_text(abi::Text function, const char* name, StateRef state) const {
  const char* text = nullptr;
  call(name, only(state), nullptr, [&] { return function(instance(), state.data(), &text); });
  return text;
}

std::string RuleBook::own_move_text(StateRef state, const abi::Move& move) const {
  const char* text = nullptr;
  const bool outcome = move.form == abi::kOutcomes;
  call(outcome ? "outcome_text" : "move_text", only(state), &move, [&] {
    return outcome ? table_->outcome_text(instance(), state.data(), move.kind, &text)
                   : table_->move_text(instance(), state.data(), &move, &text);
  });
  return text;
}

State RuleBook::own_parse(std::string_view text, int turns) const {
  State state(state_words());
  call("parse", {}, nullptr,
       [&] { return table_->parse(instance(), text.data(), text.size(), state.data()); });
  if (adds_turns_) state.data()[position_words_ - 1] = turns;
  return state;
}

abi::Path RuleBook::path(StateRef state, const abi::Move& move) const {
  abi::Path path{};
  call("path", only(state), &move,
       [&] { return table_->path(instance(), state.data(), &move, &path); });
  return path;
}

std::array<int, kMostSeats> RuleBook::scores(StateRef state) const {
  std::array<int, kMostSeats> by_seat{};
  call("score", only(state), nullptr,
       [&] { return table_->score(instance(), state.data(), by_seat.data()); });
  return by_seat;
}

int RuleBook::heuristic(StateRef state) const {
  int value = 0;
  call("heuristic", only(state), nullptr,
       [&] { return table_->heuristic(instance(), state.data(), &value); });
  return value;
}

float RuleBook::margin(StateRef state) const {
  float value = 0;
  call("margin", only(state), nullptr,
       [&] { return table_->margin(instance(), state.data(), &value); });
  if (std::abs(value) <= 1) return std::clamp(value, -0.999F, 0.999F);
  fail(formatted("`margin` gave {}, which is not from -1 to 1", value), state);
}

void RuleBook::wins_in_one(StateSpan states, uint8_t* out) const {
  call("wins_in_one", states, nullptr,
       [&] { return table_->wins_in_one(instance(), rows_of(states), out); });
}

State RuleBook::random_setup(Random& random) const {
  const abi::Dice dice = {&random, [](void* context, int bound) {
                            return static_cast<Random*>(context)->below(std::max(bound, 1));
                          }};
  State state(state_words());
  call("random_setup", {}, nullptr,
       [&] { return table_->random_setup(instance(), &dice, state.data()); });
  return state;
}

abi::Features RuleBook::features(StateRef state) const {
  abi::Features features{};
  features.files = description_.files;
  features.ranks = description_.ranks;
  call("features", only(state), nullptr,
       [&] { return table_->features(instance(), state.data(), &features); });
  return features;
}

}  // namespace stonezero
