// Arguments that several commands take, and the things that they name.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "agent/arena/game_record.h"
#include "agent/bots/bot.h"
#include "cli/flags.h"

namespace stonezero {

void declare_rules(Flags& flags, std::vector<std::string>& rules);
void declare_seed(Flags& flags, std::optional<int64_t>& seed);
void declare_threads(Flags& flags, std::optional<int>& threads, const std::string& fallback);
void declare_json(Flags& flags, bool& json);

// GAME and --rule.
struct GameArgument {
  std::string name;
  std::vector<std::string> rules;  // KEY=VALUE

  void declare(Flags& flags);
  // The name may also be that of the game file that `bot` was trained on, if its build is cached.
  std::shared_ptr<const Game> load(const std::optional<std::string>& bot = {}) const;
};

// --position.
struct PositionArgument {
  std::optional<std::string> text;

  Flag declare(Flags& flags);
  State state(const Game& game) const;
};

// --movetime and --nodes, and for `play` --level.
struct BudgetArguments {
  std::optional<int64_t> movetime;
  std::optional<int64_t> nodes;
  std::optional<int> level;

  void declare(Flags& flags, const std::string& default_movetime, bool with_level = false);
  // It leaves the level out.
  Budget limits(int64_t default_milliseconds) const;
  // Warns of each that was given, where all these bots have budgets of their own.
  void warn_if_idle(std::span<const Bot> bots) const;
};

// --bot and --threads.
struct BotArgument {
  std::optional<std::string> name;
  std::optional<int> threads;

  void declare(Flags& flags);
  Bot load(const std::shared_ptr<const Game>& game, const BudgetArguments& budget = {}) const;
};

// Logs the bot's warning, if it has one.
Bot named_bot(const std::shared_ptr<const Game>& game, const std::string& name);

// Warns of damage in its file. Throws an InputError if it is of another game.
void check_record(const Game& game, const StoredRecord& stored, const std::string& path);

// A file that ships with StoneZero, under ../share/stonezero from the executable.
std::filesystem::path shipped_file(const std::filesystem::path& relative);

// A game file has none. Throws an InputError if a built-in game's is missing.
std::optional<std::filesystem::path> shipped_model(const Game& game);

}  // namespace stonezero
