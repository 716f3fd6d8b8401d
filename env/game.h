#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/random.h"
#include "env/baseline/baseline.h"
#include "env/edition.h"
#include "env/position_batch.h"
#include "env/rule_options.h"
#include "env/rules/view.h"
#include "env/step.h"
#include "env/types.h"

namespace stonezero {

// What a stored file says of its game.
struct GameId {
  std::string name;
  RuleOptions rules;
  std::string fingerprint;  // empty for a built-in game
  Edition edition{};        // unknown for that, and in the first releases' files

  bool operator==(const GameId&) const = default;
};

// One game under one set of rule options. Immutable, so any number of threads may share it.
// Hot paths call the batch functions: one virtual call runs a loop with the rules inlined.
class Game : public FeatureSource {
 public:
  const GameInfo& info() const { return info_; }
  const RuleBook& book() const { return *book_; }  // the game's own functions
  const RuleOptions& rules() const;                // resolved: every option is present
  GameId id() const { return {std::string(info_.name), rules(), fingerprint(), edition()}; }
  bool has_heuristic() const;

  // The same code under other options. Those that are left out take their defaults.
  virtual std::shared_ptr<const Game> with_rules(const RuleOptions& options) const = 0;

  // Of a game file: a hash of its behaviour under these options, and its build in the cache.
  virtual std::string fingerprint() const { return ""; }
  virtual Edition edition() const { return {}; }
  virtual std::filesystem::path library() const { return {}; }
  virtual std::filesystem::path source() const { return {}; }  // empty if only its build is known

  // How this code differs from what was stored, under the options that were stored.
  Edit edit_since(const GameId& stored) const;
  // Throws an InputError if this code would misread the positions and moves that were stored.
  void check_notation(const GameId& stored) const;

  // Batches. Each span or array has one row for each state.
  virtual void play(MutableStateSpan states, std::span<const Action> legal_actions) const = 0;
  virtual void statuses(StateSpan states, Status* out) const = 0;
  virtual void describe(StateSpan states, PositionBatch& out) const = 0;
  // Sets a row to 1 if its mover has an action that wins, should the game be unfinished. Only a
  // game that can tell without trying its actions does so; the others leave the rows as they are.
  virtual void mark_wins_in_one(StateSpan /*states*/, uint8_t* /*out*/) const {}
  virtual void observe(StateSpan states, uint8_t* planes) const = 0;
  virtual void legal_masks(StateSpan states, uint8_t* masks) const = 0;
  // Uniform over the legal actions; the games must be unfinished.
  virtual void random_actions(StateSpan states, Random* randoms, Action* out) const = 0;
  // The first row whose action is not legal, or the number of rows.
  virtual size_t first_illegal(StateSpan states, const Action* actions) const = 0;
  virtual void transform(MutableStateSpan states, const uint8_t* symmetries) const = 0;

  // The batch environment's passes. `restart` writes no output if it is given none.
  virtual void restart(const LiveGames& games, const StepOutput& out) const = 0;
  virtual void step(const LiveGames& games, const Action* legal_actions,
                    const StepOutput& out) const = 0;
  virtual void draw_actions(const LiveGames& games, Random* randoms, Action* out) const = 0;

  // Element a is what action a becomes under the symmetry.
  virtual std::span<const Action> action_map(int symmetry) const = 0;

  // A bit for each symmetry, but for those `skipped`, under which this step would go otherwise. A
  // game file's are guessed from random games.
  virtual uint32_t false_symmetries(StateRef /*state*/, Action /*legal_action*/,
                                    uint32_t /*skipped*/) const {
    return 0;
  }

  // For each square, as `viewer` sees it under the symmetry: 1 for their stone, -1 for the
  // opponent's, and otherwise 0. The game may be over.
  virtual void owners(StateRef state, Player viewer, uint8_t symmetry, int8_t* out) const;

  virtual State initial_state() const = 0;
  virtual State random_setup(Random& random) const = 0;
  virtual float margin(StateRef state) const = 0;  // the mover's lead, in (-1, 1)
  virtual std::vector<Action> legal_actions(StateRef state) const = 0;
  virtual void observe_as(StateRef state, Player viewer, uint8_t* planes) const = 0;
  virtual uint64_t perft(StateRef state, int depth) const = 0;
  virtual std::unique_ptr<Baseline> make_baseline() const = 0;  // needs a heuristic
  virtual abi::Move move(StateRef state, Action legal_action) const = 0;

  // Throws an InputError that names the field at fault.
  State parse(std::string_view text) const;
  std::string text(StateRef state) const;
  std::string move_text(StateRef state, Action action) const;

  BoardStyle style() const;
  View view(StateRef state) const;
  MovePath path(StateRef state, Action legal_action) const;

  Status status(StateRef state) const;
  State after(State state, Action legal_action) const;
  bool is_legal(StateRef state, Action action) const;
  Action random_action(StateRef state, Random& random) const;
  // Up to `actions` random actions later; it stops short of ending the game.
  State random_opening(State state, int actions, Random& random) const;
  std::vector<std::string> legal_moves(StateRef state) const;  // in ASCII order
  std::vector<std::string> line_text(State state, std::span<const Action> line) const;
  // Ignores letter case and spaces. Throws an InputError unless the move is legal.
  Action parse_move(StateRef state, std::string_view move) const;

  // Each throws an InputError that begins with `name` and gives the first row at fault.
  void check_unfinished(StateSpan states, std::string_view name) const;
  void check_legal(StateSpan states, std::span<const Action> actions, std::string_view name) const;
  InputError illegal_action(std::string_view name, Action action, size_t row, StateRef state) const;

 protected:
  // Fills in the names and sizes that the book knows.
  Game(std::shared_ptr<const RuleBook> book, const GameInfo& info);
  GameInfo& mutable_info() { return info_; }

 private:
  std::shared_ptr<const RuleBook> book_;
  GameInfo info_;
};

}  // namespace stonezero
