// Game records, which docs/formats.md specifies: one JSON object for each game.
#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "env/game.h"

namespace stonezero {

struct GameRecord {
  std::vector<std::string> players;  // by seat
  State start;
  std::vector<Action> actions;
  Result result = Result::kNone;
  std::string forfeit;  // why the mover lost before the rules ended the game, if so
  std::string ending;   // any other cause of a result that the rules did not give
};

struct StoredRecord {
  std::shared_ptr<const Game> game;
  GameRecord record;
  size_t games_in_file = 0;  // with its damaged entries
  std::string damage;        // of the rest of the file, for the user, or empty
};

// One line, with its line end.
std::string record_line(const Game& game, const GameRecord& record);

using GameFinder = std::function<std::shared_ptr<const Game>(const GameId&)>;

// Whether it says that it is a record, of any version.
bool is_record(const nlohmann::json& object);

// Replays it under its rules, in the game that `find` gives.
// Throws an InputError that gives the cause.
StoredRecord replay_record(const nlohmann::json& object, const GameFinder& find);

}  // namespace stonezero
