#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/random.h"
#include "env/include/stonezero/table.h"
#include "env/rule_options.h"
#include "env/types.h"

namespace stonezero {

class RuleBook;

// How a game goes, under one set of rule options. Immutable, so any number of threads may share it.
// Hot paths call the batch functions: one virtual call runs a loop with the rules inlined.
class GameRules {
 public:
  virtual ~GameRules() = default;
  GameRules(const GameRules&) = delete;
  GameRules& operator=(const GameRules&) = delete;

  const GameInfo& info() const { return info_; }
  const RuleBook& book() const { return *book_; }  // the game's own functions
  const RuleOptions& rules() const;                // resolved: every option is present

  // Batches. Each span or array has one row for each state.
  virtual void play(MutableStateSpan states, std::span<const Action> legal_actions) const = 0;
  virtual void statuses(StateSpan states, Status* out) const = 0;
  // Sets a row to 1 if its mover has an action that wins, should the game be unfinished. Only a
  // game that can tell without trying its actions does so; the others leave the rows as they are.
  virtual void mark_wins_in_one(StateSpan states, uint8_t* out) const = 0;
  // Uniform over the legal actions, or outcomes by their chances. The games must be unfinished.
  virtual void random_actions(StateSpan states, Random* randoms, Action* out) const = 0;
  // The first row whose action is not legal, or the number of rows.
  virtual size_t first_illegal(StateSpan states, const Action* actions) const = 0;

  virtual State initial_state() const = 0;
  virtual State random_setup(Random& random) const = 0;
  virtual float margin(StateRef state) const = 0;  // the mover's lead, in (-1, 1)
  virtual std::vector<Action> legal_actions(StateRef state) const = 0;  // or the outcomes
  virtual uint64_t perft(StateRef state, int depth) const = 0;
  virtual abi::Move move(StateRef state, Action legal_action) const = 0;

  Status status(StateRef state) const;
  State after(State state, Action legal_action) const;
  bool is_legal(StateRef state, Action action) const;
  Action random_action(StateRef state, Random& random) const;
  // Of a state where one is due, in the game's own order. They last until this thread's next call.
  std::span<const Outcome> outcomes(StateRef state) const;
  Action outcome_at(StateRef state,
                    double share) const;              // so far through their chances, from 0 to 1
  State resolved(State state, Random& random) const;  // by outcomes, until none is due
  Payoffs payoffs(StateRef state) const;  // so far: until the end, only a solo game has any

  // As if the game began here, for a rule of repetition.
  State without_history(StateRef state) const;
  // The same in fewer bytes, to keep for a learner. A batch must hold only one sort or the other.
  StateRef bare_position(StateRef state) const;
  // Up to `actions` random actions later, with no history; it stops short of ending the game.
  State random_opening(State state, int actions, Random& random) const;
  // Any unfinished position of one random game, each as likely, with no history.
  State random_position(Random& random) const;

  // Throws a GameMistake, for what the game's own code has done.
  [[noreturn]] void fail(const std::string& mistake, StateRef state = {}) const;

 protected:
  // Fills in the names and sizes that the book knows.
  GameRules(std::shared_ptr<const RuleBook> book, const GameInfo& info);
  GameInfo& mutable_info() { return info_; }

 private:
  std::shared_ptr<const RuleBook> book_;
  GameInfo info_;
};

}  // namespace stonezero
