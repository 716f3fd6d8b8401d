// A game's own functions, called through its table. All else is derived from these.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/random.h"
#include "env/include/stonezero/table.h"
#include "env/rule_options.h"
#include "env/rules/boards.h"
#include "env/rules/description.h"
#include "env/rules/geometry.h"
#include "env/rules/history.h"
#include "env/rules/moves.h"
#include "env/types.h"

namespace stonezero {

constexpr size_t kMostPositionWords = (abi::kMostPositionBytes / 8) + 1;
constexpr size_t kMostStateWords = 2 * (kMostPositionWords + kLongestHistory);

// The call that is under way, for a parent process to read after a crash. It holds no pointer.
struct CallTrace {
  std::atomic<uint64_t> calls;
  std::array<char, 16> function;
  size_t words;  // of the last state that any call was given
  std::array<uint64_t, kMostStateWords> state;
  std::optional<abi::Move> move;
  bool made_up;  // the state came from `setup`, and no game has reached it

  void keep(StateRef given) {
    words = given.words().size();
    std::ranges::copy(given.words(), state.begin());
  }
};

// One game under one set of rule options. Immutable, so any number of threads may share it. Where
// the game's code throws, or gives what the contract forbids, a function throws a RunError.
//
// A state is a position and then, if the description has a repetition, its History. A position is
// the game's own and then, if there is a turn limit, the turn count. Every function also takes a
// bare position, as a state that has no past.
class RuleBook {
 public:
  // Throws an InputError for a bad option or description. The table and the trace must outlive it.
  RuleBook(const abi::Table& table, const RuleOptions& given, CallTrace* trace = nullptr);
  RuleBook(const RuleBook&) = delete;
  RuleBook& operator=(const RuleBook&) = delete;

  const abi::Table& table() const { return *table_; }
  const void* instance() const { return instance_.get(); }  // the table's first argument
  const contract::Description& description() const { return description_; }
  const Geometry& geometry() const { return geometry_; }
  const RuleOptions& options() const { return options_; }            // every one, with its value
  const RuleOptions& options_in_force() const { return in_force_; }  // not flags that are off
  int seats() const { return description_.seats; }
  bool has_chance() const { return (table_->forms & abi::kOutcomes) != 0; }
  bool is_duel() const { return seats() == 2 && !has_chance(); }
  bool pays_score() const { return seats() == 1 && table_->score != nullptr; }
  size_t state_words() const { return history_ ? history_->state_words() : position_words_; }
  size_t position_words() const { return position_words_; }
  int pile_layers() const { return pile_layers_; }  // as in abi::Board

  StateRef position(StateRef state) const { return {state.data(), position_words_}; }
  State without_history(StateRef state) const;    // of a state's full length
  const History* history(StateRef state) const {  // null for a bare position
    return state.words().size() > position_words_ ? history_.get() : nullptr;
  }

  // Batches. Boards and moves come as the game gives them, unchecked.
  void players(StateSpan states, Player* out) const;
  void statuses(StateSpan states, Status* out) const;
  void play(MutableStateSpan states, const abi::Move* moves) const;
  void boards(StateSpan states, abi::Board* out) const;
  // Where an outcome is due, those are the moves. Given `placed`, with a row for each state, it may
  // put some there in place of the lists.
  void list_moves(StateSpan unfinished, abi::Move* out, int room, int* counts,
                  abi::Placed* placed = nullptr) const;
  void setup(const abi::Board& board, Player player, uint64_t* position) const;

  // The moves that the player would have on the board, whose marks it clears. None if the game's
  // code makes nothing of such a position. Returns their count.
  int moves_out_of_turn(abi::Board& board, Player player, abi::Move* out, int room,
                        abi::Placed* placed) const;

  State initial() const;
  State setup(const abi::Board& board, Player player) const;
  Player player(StateRef state) const;
  Status status(StateRef state) const;
  State after(State state, const abi::Move& move) const;
  abi::Board empty_board() const;
  abi::Board board(StateRef state) const;                   // checked against the description
  std::vector<abi::Move> moves(StateRef unfinished) const;  // checked, and sorted
  void check(const abi::Move& move, StateRef state) const;  // that it is on the board, and declared
  // Of a state where one is due: checked, and at most so many. They last until this thread's next
  // call.
  std::span<const abi::Move> outcomes(StateRef state, int most) const;
  // For each such state, the outcome that lies so far through the weights, from 0 to 1.
  void draw(StateSpan states, const double* shares, int most, abi::Move* out) const;
  [[noreturn]] void refuse_count(int count, StateRef state) const;  // of moves: none, or too many
  int turns(StateRef state) const;
  void identity(StateRef state, uint64_t* position) const;  // what must be equal in a repetition
  bool irreversible(StateRef state, const abi::Move& move) const;

  // Optional functions. Each needs its place in the table to be filled.
  std::string own_text(abi::Text function, const char* name, StateRef state) const;
  std::string own_move_text(StateRef state, const abi::Move& move) const;  // or an outcome's
  State own_parse(std::string_view text, int turns) const;
  abi::Path path(StateRef state, const abi::Move& move) const;
  std::array<int, kMostSeats> scores(StateRef state) const;
  int heuristic(StateRef state) const;
  float margin(StateRef state) const;
  void wins_in_one(StateSpan states, uint8_t* out) const;  // needs the description's hint
  State random_setup(Random& random) const;
  abi::Features features(StateRef state) const;

  // Throws a GameMistake, with the state if one is given.
  [[noreturn]] void fail(const std::string& mistake, StateRef state = {}) const;

  // While one lives, a crash is put down to a position that no game has reached.
  class MadeUp {
   public:
    explicit MadeUp(const RuleBook& book) : trace_(book.trace_) { set(true); }
    ~MadeUp() { set(false); }
    MadeUp(const MadeUp&) = delete;
    MadeUp& operator=(const MadeUp&) = delete;

   private:
    void set(bool value) const {
      if (trace_ != nullptr) trace_->made_up = value;
    }
    CallTrace* trace_;
  };

 private:
  template <class Call>
  void call(const char* function, StateSpan states, const abi::Move* move, const Call& work) const;
  contract::Description create(const RuleOptions& given);
  Result settled(Result given, StateRef state) const;
  void check_counters(const abi::Board& board, StateRef state) const;
  void check_piles(const abi::Board& board, StateRef state) const;

  const abi::Table* table_;
  CallTrace* trace_;
  std::unique_ptr<void, void (*)(void*)> instance_;
  RuleOptions options_;
  RuleOptions in_force_;
  contract::Description description_;
  Geometry geometry_;
  bool adds_turns_;
  size_t position_words_;
  int pile_layers_;
  std::unique_ptr<const History> history_;
};

}  // namespace stonezero
