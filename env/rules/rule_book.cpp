#include "env/rules/rule_book.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <exception>

#include "env/rules/description.h"
#include "env/rules/mistake.h"
#include "env/rules/notation.h"

namespace stonezero {
namespace {

constexpr size_t kChunk = 64;  // rows whose flags fit on the stack

// Gathers what a game says while it is made. No exception may pass through the game's code.
struct Reception {
  template <class Work>
  static void guarded(void* context, const Work& work) {
    auto& self = *static_cast<Reception*>(context);
    try {
      work(self);
    } catch (...) {
      self.failure = std::current_exception();
    }
  }

  static const char* option(void* context, const char* name, const char* fallback,
                            const char* choices, int low, int high) {
    const char* value = nullptr;
    guarded(context, [&](Reception& self) {
      check_word("an option's name", name);
      std::vector<std::string_view> list;
      if (*choices != 0) list = split(trim(choices), '\n');
      for (const std::string_view choice : list) {
        if (words(choice).size() == 1 && lower(choice) == choice) continue;
        throw InputError("the option {}: {} is not one word in lower case", name, quote(choice));
      }
      self.options[name] = rule_value(*self.given, name, fallback, list, low, high);
      value = self.options[name].c_str();
    });
    return value;
  }

  static int fraction(void* context, const char* name, double* value, double low, double high) {
    int accepted = 0;
    guarded(context, [&](Reception& self) {
      check_word("an option's name", name);
      *value = fraction_value(*self.given, name, *value, low, high);
      self.options[name] = formatted("{}", *value);
      accepted = 1;
    });
    return accepted;
  }

  static int flag(void* context, const char* name, int* value) {
    int accepted = 0;
    guarded(context, [&](Reception& self) {
      check_word("an option's name", name);
      *value = flag_value(*self.given, name) ? 1 : 0;
      self.options[name] = *value != 0 ? "on" : "off";
      if (*value == 0) self.flags_off.emplace_back(name);
      accepted = 1;
    });
    return accepted;
  }

  static void fact(void* context, const char* key, const char* text, int first, int second) {
    guarded(context, [&](Reception& self) { add_fact(self.game, key, text, first, second); });
  }

  const RuleOptions* given;
  RuleOptions options;
  std::vector<std::string> flags_off;
  contract::Description game;
  std::exception_ptr failure;
};

abi::Rows rows_of(StateSpan states) {
  return {const_cast<uint64_t*>(states.data()), states.stride() * sizeof(uint64_t), states.size()};
}

}  // namespace

std::string describe_move(const abi::Move& move) {
  const std::string kind = move.kind == 0 ? "" : formatted(", {}", move.kind);
  if (move.form == abi::kNames) return formatted("named_moves[{}]", move.kind);
  if (move.form == abi::kPlaces)
    return formatted("place({}{})", square_name(to_square(move)), kind);
  return formatted("step({}, {}{})", square_name(from_square(move)), square_name(to_square(move)),
                   kind);
}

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

contract::Description RuleBook::create(const RuleOptions& given) {
  Reception reception = {&given, {}, {}, {.named_moves = {}}, nullptr};
  const abi::Host host = {&reception, Reception::option, Reception::fact, Reception::fraction,
                          Reception::flag};
  void* instance = nullptr;
  if (trace_ != nullptr) trace_->function = {"describe"};
  const abi::Failure failure = table_->create(&host, &instance);
  instance_.reset(instance);
  if (reception.failure) std::rethrow_exception(reception.failure);
  if (failure != nullptr)
    throw InputError("the game's constructor or `describe` threw: {}", failure);
  try {
    complete(reception.game);
    if (reception.game.wins_in_one && table_->wins_in_one == nullptr) {
      throw InputError("wins_in_one needs the function `bool wins_in_one(const Position&) const`");
    }
  } catch (const InputError& error) {
    throw InputError("the game's description is wrong: {}", error.what());
  }
  check_known(reception.game.name, reception.options, given);
  in_force_ = options_ = std::move(reception.options);
  for (const std::string& name : reception.flags_off) in_force_.erase(name);
  return std::move(reception.game);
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
    if (out[row] > Player::kSecond) fail("`player` gave neither player", states[row]);
  }
}

void RuleBook::statuses(StateSpan states, Status* out) const {
  static_assert(sizeof(Status) == 2);
  call("result", states, nullptr, [&] {
    return table_->statuses(instance(), rows_of(states), reinterpret_cast<uint8_t*>(out));
  });
  for (size_t row = 0; row < states.size(); ++row) {
    if (out[row].player > Player::kSecond) fail("`player` gave neither player", states[row]);
    if (out[row].result > Result::kDraw) fail("`result` gave no Result", states[row]);
    if (adds_turns_ && !out[row].over() && turns(states[row]) >= description_.turn_limit) {
      out[row].result = Result::kDraw;
    }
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
      part.data(row)[position_words_ - 1] += turned[row];
    }
  }
}

void RuleBook::boards(StateSpan states, abi::Board* out) const {
  for (size_t row = 0; row < states.size(); ++row) {
    abi::Board& board = out[row];
    board.files = description_.files;
    board.ranks = description_.ranks;
    board.turns = adds_turns_ ? turns(states[row]) : 0;
    std::memset(board.counters, 0, sizeof board.counters);
    std::memset(board.marks, 0, geometry_.squares());
    board.layers = pile_layers_;
    for (int layer = 0; layer < pile_layers_; ++layer) {
      std::memset(board.piles[layer], 0, geometry_.squares());
    }
  }
  const size_t together = table_->version == 1 ? 1 : states.size();  // its boards are shorter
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
  for (size_t i = 0; i < abi::kMostCounters; ++i) {
    const bool declared = i < description_.counters.size();
    for (const int side : {0, 1}) {
      const int value = board.counters[i][side];
      if (value == 0) continue;
      if (!declared) fail(formatted("counter {} is not among the description's", i), state);
      const contract::Counter& counter = description_.counters[i];
      if (counter.shared && side == 1) fail("the shared " + counter.name + " got a player", state);
      if (value > 0 && value <= counter.most) continue;
      fail(formatted("the counter {} is {}, outside its range of 0 to {}", counter.name, value,
                     counter.most),
           state);
    }
  }
  if (pile_layers_ > 0) check_piles(board, state);
  return board;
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
    fail("there is no move, and yet `result` says that the game goes on; end it, or list a pass",
         unfinished);
  }
  const bool cut_short = count > std::ssize(list);
  list.resize(count);
  if (cut_short) list_moves(only(unfinished), list.data(), count, &count);
  list.resize(
      std::min<size_t>(count, list.size()));  // repetitions are taken only from a whole list

  for (const abi::Move& move : list) check(move, unfinished);
  std::ranges::sort(list, {}, fields_of);
  if (const auto twice = std::ranges::adjacent_find(list, same_move); twice != list.end()) {
    fail(formatted("`moves` lists a duplicate move: {}", describe_move(*twice)), unfinished);
  }
  return list;
}

void RuleBook::check(const abi::Move& move, StateRef state) const {
  if (move.form == abi::kNames) return;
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
  call("move_text", only(state), &move,
       [&] { return table_->move_text(instance(), state.data(), &move, &text); });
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

std::array<int, 2> RuleBook::scores(StateRef state) const {
  std::array<int, 2> both{};
  call("score", only(state), nullptr,
       [&] { return table_->score(instance(), state.data(), both.data()); });
  return both;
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

char stone_letter(const contract::Description& game, uint8_t code) {
  const size_t kind = (code - 1) / 3;
  if (code == 0 || kind >= game.kinds.size()) return 0;
  const std::string& letters = game.kinds[kind].letters;
  const int owner = (code - 1) % 3;
  const bool declared =
      (owner == kNobody) == (letters.size() == 1) && letters[owner % kNobody] != kNoLetter;
  return declared ? letters[owner % kNobody] : '\0';
}

abi::Move image_of(const abi::Move& move, const BoardMap& map) {
  if (move.form == abi::kNames) return move;
  const contract::Square from = map(from_square(move));
  const contract::Square to = map(to_square(move));
  return {move.form, move.kind, from.file, from.rank, to.file, to.rank};
}

void map_squares(const abi::Board& board, std::span<const uint16_t> images, abi::Board& out) {
  std::memcpy(&out, &board, offsetof(abi::Board, stones));
  out.layers = board.layers;
  for (size_t square = 0; square < images.size(); ++square) {
    out.stones[images[square]] = board.stones[square];
    out.marks[images[square]] = board.marks[square];
  }
  for (int layer = 0; layer < board.layers; ++layer) {
    for (size_t square = 0; square < images.size(); ++square) {
      out.piles[layer][images[square]] = board.piles[layer][square];
    }
  }
}

bool same_board(const abi::Board& a, const abi::Board& b) {
  const size_t squares = static_cast<size_t>(a.files) * a.ranks;
  for (int layer = 0; layer < a.layers; ++layer) {
    if (std::memcmp(a.piles[layer], b.piles[layer], squares) != 0) return false;
  }
  return a.turns == b.turns && std::memcmp(a.counters, b.counters, sizeof a.counters) == 0 &&
         std::memcmp(a.stones, b.stones, squares) == 0 &&
         std::memcmp(a.marks, b.marks, squares) == 0;
}

}  // namespace stonezero
