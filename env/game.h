#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include "env/baseline/baseline.h"
#include "env/edition.h"
#include "env/game_encoding.h"
#include "env/game_presentation.h"
#include "env/step.h"

namespace stonezero {

// What a stored file says of its game.
struct GameId {
  std::string name;
  RuleOptions rules;
  std::string fingerprint;  // empty for a built-in game
  Edition edition{};        // unknown for that, and in the first releases' files

  bool operator==(const GameId&) const = default;
};

// One game under one set of rule options: its rules, encoding and presentation, the identity by
// which stored files find it, and the loops that are compiled for it.
class Game : public GameEncoding, public GamePresentation {
 public:
  GameId id() const { return {std::string(info().name), rules(), fingerprint(), edition()}; }

  // The same code under other options. Those that are left out take their defaults.
  virtual std::shared_ptr<const Game> with_rules(const RuleOptions& options) const = 0;

  // Of a game file: a hash of its behaviour under these options, and its build in the cache.
  virtual std::string fingerprint() const { return ""; }
  virtual Edition edition() const { return {}; }
  virtual std::filesystem::path library() const { return {}; }
  virtual std::filesystem::path source() const { return {}; }  // empty if only its build is known
  // Whether it is one of the library's game files, as linked in. It then has neither of those.
  virtual bool is_standard() const { return false; }

  // How this code differs from what was stored, under the options that were stored.
  Edit edit_since(const GameId& stored) const;
  // Throws an InputError if this code would misread the positions and moves that were stored.
  void check_notation(const GameId& stored) const;

  // The batch environment's passes. `restart` writes no output if it is given none.
  virtual void restart(const LiveGames& games, const StepOutput& out) const = 0;
  virtual void step(const LiveGames& games, const Action* legal_actions,
                    const StepOutput& out) const = 0;
  virtual void draw_actions(const LiveGames& games, Random* randoms, Action* out) const = 0;

  bool has_heuristic() const;
  virtual std::unique_ptr<Baseline> make_baseline() const = 0;  // needs a heuristic

 protected:
  Game(std::shared_ptr<const RuleBook> book, const GameInfo& info)
      : GameEncoding(std::move(book), info), GamePresentation(this) {}
};

}  // namespace stonezero
