#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "agent/bots/agent.h"
#include "env/game.h"
#include "nn/model.h"

namespace stonezero {

// A kind of player, from which each thread makes an agent of its own.
struct Bot {
  std::string name;
  std::function<std::unique_ptr<Agent>()> make_agent;
  std::string warning;      // for the user, or empty
  bool own_budget = false;  // or needs none; either way, one that it is given has no effect
  std::optional<SearchSettings> settings = std::nullopt;  // a model's; other bots have none
  bool outside = false;  // another program, which may count on being asked for every move
};

// It thinks by this budget, whatever it is given, but can still be stopped.
Bot with_budget(const Bot& bot, const Budget& budget);

// The bot must be a model.
Bot with_settings(const Bot& bot, const SearchSettings& settings);

// Warns if the model was trained under other rules. Throws an InputError if for another game.
Bot model_bot(const std::shared_ptr<const Game>& game, const Model& model, const std::string& name);

Bot net_bot(const std::shared_ptr<const Game>& game, const std::shared_ptr<const Net>& net,
            const std::string& name);

}  // namespace stonezero
