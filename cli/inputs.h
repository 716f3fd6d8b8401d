// From options to the things that they name.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "agent/bots/bot.h"
#include "cli/options.h"

namespace stonezero {

// A file that ships with StoneZero, under ../share/stonezero from the executable.
std::filesystem::path shipped_file(const std::filesystem::path& relative);

// Throws an InputError if the game has none.
std::filesystem::path shipped_model(const Game& game);

std::shared_ptr<const Game> chosen_game(const Options& options);
State chosen_position(const Game& game, const Options& options);
Budget chosen_budget(const Options& options, int64_t default_milliseconds);

// Warns of --level, --nodes or --movetime where all these bots have budgets of their own.
void warn_of_idle_budget(const Options& options, std::span<const Bot> bots);

// Both log the bot's warning, if it has one.
Bot named_bot(const std::shared_ptr<const Game>& game, const std::string& name);
Bot chosen_bot(const std::shared_ptr<const Game>& game, const Options& options);

}  // namespace stonezero
