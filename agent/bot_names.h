// What users call bots. The commands and the Python package share this one parser.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "agent/bots/bot.h"

namespace stonezero {

enum class BotKind : uint8_t { kBuiltIn, kEngine, kModel };

// What follows a name's @: one of the three.
struct NamedBudget {
  std::optional<int64_t> nodes;
  std::optional<int64_t> milliseconds;
  std::optional<int64_t> level;

  Budget budget() const;
};

struct BotName {
  BotKind kind;
  std::string
      source;  // a built-in's name in small letters, an engine's whole name, or a model's path
  std::optional<NamedBudget> own_budget;
  std::optional<SearchSettings> settings;  // if the name has any
  std::string warning;                     // of an @ that has no effect, for the user, or empty
};

// `name` is a built-in's, a model file, a run folder, ugi:COMMAND, uci:COMMAND or gtp:COMMAND. Any
// but an engine may end in a budget of its own, such as @level=2, and a model in settings too, such
// as
// @threads=2. A file whose name holds an @ is taken whole, if it exists. Throws an InputError. It
// opens no file and starts no engine.
BotName parse_bot_name(const std::string& name);

// Throws an InputError.
Bot load_bot(const std::shared_ptr<const Game>& game, const std::string& name);

// "random, alphabeta, ... or gtp:COMMAND"
std::string bot_kinds_text();

}  // namespace stonezero
