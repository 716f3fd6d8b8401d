// A game of which only the contract's functions are known. Everything else is derived from them.
#pragma once

#include <array>
#include <filesystem>
#include <functional>

#include "env/derived/action_space.h"
#include "env/derived/inputs.h"
#include "env/game.h"

namespace stonezero {

// Its GameInfo points into it, so the loader keeps every one for the life of the process.
class DerivedGame final : public Game {
 public:
  struct Origin {
    std::filesystem::path library;  // empty for a game that is linked in
    std::filesystem::path source;   // empty if only its build is known
    std::string code;               // as in Edition
    std::function<std::shared_ptr<const Game>(const RuleOptions&)> with_rules;
    bool standard = false;
  };

  // Throws an InputError if the game is too large.
  DerivedGame(const std::shared_ptr<const RuleBook>& book, Survey survey, Origin origin);

  // The same, as far as the description alone shows it: the survey of a large game is slow.
  static void check_limits(const RuleBook& book);

  const Survey& survey() const { return survey_; }

  std::string fingerprint() const override { return survey_.fingerprint; }
  Edition edition() const override { return survey_.edition; }
  std::filesystem::path library() const override { return origin_.library; }
  std::filesystem::path source() const override { return origin_.source; }
  bool is_standard() const override { return origin_.standard; }
  std::shared_ptr<const Game> with_rules(const RuleOptions& options) const override {
    return origin_.with_rules(options);
  }

  void play(MutableStateSpan states, std::span<const Action> actions) const override;
  void statuses(StateSpan states, Status* out) const override { book().statuses(states, out); }
  void mark_wins_in_one(StateSpan states, uint8_t* out) const override {
    if (book().description().wins_in_one && info().is_duel()) book().wins_in_one(states, out);
  }
  void describe(StateSpan states, PositionBatch& out) const override;
  void list_features(StateSpan states, std::span<const uint32_t> rows,
                     NumberLists& out) const override;
  void list_described_features(const PositionBatch& batch, std::span<const uint32_t> rows,
                               NumberLists& out) const override;
  void write_features(StateSpan states, const uint8_t* masks, uint8_t* rows) const override;
  void observe(StateSpan states, uint8_t* planes) const override;
  void legal_masks(StateSpan states, uint8_t* masks) const override;
  void random_actions(StateSpan states, Random* randoms, Action* out) const override;
  size_t first_illegal(StateSpan states, const Action* actions) const override;
  void transform(MutableStateSpan states, const uint8_t* symmetries) const override;

  void restart(const LiveGames& games, const StepOutput& out) const override;
  void step(const LiveGames& games, const Action* actions, const StepOutput& out) const override;
  void draw_actions(const LiveGames& games, Random* randoms, Action* out) const override;

  std::span<const Action> action_map(int symmetry) const override { return action_maps_[symmetry]; }
  uint32_t false_symmetries(StateRef state, Action action, uint32_t skipped) const override;
  void owners(StateRef state, Player viewer, uint8_t symmetry, int8_t* out) const override;
  State initial_state() const override { return initial_; }
  State random_setup(Random& random) const override;
  float margin(StateRef state) const override;
  std::vector<Action> legal_actions(StateRef state) const override;
  void observe_as(StateRef state, Player viewer, uint8_t* planes) const override;
  uint64_t perft(StateRef state, int depth) const override;
  std::unique_ptr<Baseline> make_baseline() const override;
  abi::Move move(StateRef state, Action action) const override;

  // Of an unfinished game. `out` has room for max_legal. Returns how many there are.
  int list_actions(StateRef state, Player mover, Action* out) const;

 private:
  abi::Move move(Player mover, Action action) const {
    if (action >= info().actions) [[unlikely]]
      return {abi::kOutcomes, action - info().actions, 0, 0, 0, 0};
    return space_.move(on_board_[index(mover)][action]);
  }
  void number_moves(StateRef state, Player mover, const abi::Move* moves, int count,
                    Action* out) const;
  std::span<const Action> legal(StateRef state) const;  // until this thread's next call
  MoveSquares squares_of(const uint8_t* mask, Player mover) const;
  template <Isa Set>
  bool mark_placements(StateRef state, Player mover, const abi::Placed& placed, uint64_t* legal,
                       uint8_t* mask) const;
  void roll(const LiveGames& games, size_t first, size_t count, Status* statuses) const;
  Status begin_game(const LiveGames& games, size_t row) const;
  void pay(StateRef state, Result result, Player mover, int earlier_score, size_t row,
           const StepOutput& out) const;
  void present(const LiveGames& games, size_t first, size_t count, const Status* statuses,
               const StepOutput& out) const;
  void show(const LiveGames& games, size_t first, size_t count, const Status* statuses,
            const StepOutput& out) const;

  Survey survey_;
  Origin origin_;
  ActionSpace space_;
  int max_legal_;
  Inputs inputs_;
  State initial_;
  // An action is numbered as its player sees the board. These are by player.
  std::array<std::vector<Action>, kMostSeats> as_seen_;   // from its number on the real board
  std::array<std::vector<Action>, kMostSeats> on_board_;  // the inverse
  std::array<std::vector<std::vector<uint16_t>>, kMostSeats>
      square_maps_;                                            // (symmetry, real square)
  std::array<std::vector<SymmetryTrial>, kMostSeats> trials_;  // of those
  std::vector<std::vector<Action>> action_maps_;
  // The square of each of the first kind's placements; empty if that is the action's number.
  std::array<ByteMap, kMostSeats> placement_squares_;
  abi::Placed cells_{};
  bool forbids_repetition_;
};

}  // namespace stonezero
