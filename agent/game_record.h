// Game records, which docs/formats.md specifies: one JSON object for each game.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "env/game.h"

namespace stonezero {

struct GameRecord {
  std::array<std::string, 2> players;  // the first player's name, then the second's
  State start;
  std::vector<Action> actions;
  Result result = Result::kNone;
  std::string forfeit;  // why the mover lost before the rules ended the game, if so
  std::string ending;   // any other cause of a result that the rules did not give
};

struct StoredRecord {
  std::shared_ptr<const Game> game;
  GameRecord record;
  size_t games_in_file = 0;
};

// One line, with its line end.
std::string record_line(const Game& game, const GameRecord& record);

// Game `number`, from 1, replayed under its rules. Both throw an InputError that gives the cause.
StoredRecord decode_record(std::string_view bytes, size_t number);
StoredRecord load_record(const std::filesystem::path& path, size_t number);

}  // namespace stonezero
