// The bots that need no file: random, alphabeta and mcts.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "agent/bots/bot.h"

namespace stonezero {

std::vector<std::string> built_in_bot_names();

// The name ignores letter case. Throws an InputError for another name, or for alphabeta in a game
// that has no heuristic.
Bot built_in_bot(const std::shared_ptr<const Game>& game, const std::string& name);

// The bot that others are measured against: alphabeta if the game has a heuristic, else mcts.
std::string baseline_name(const Game& game);

}  // namespace stonezero
