// Finds a game by what a user typed, or by what a stored file says. Each function throws an
// InputError for an unknown game, a bad option or a game file with a mistake.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "env/files/loader.h"
#include "env/game.h"

namespace stonezero {

// Each folder under games/ defines `GameEntry <folder>_entry()`.
struct GameEntry {
  std::string_view name;
  std::shared_ptr<const Game> (*make)(const RuleOptions&);
};

std::vector<std::string> built_in_names();
std::vector<std::string> game_names();  // those, and then the standard games

bool is_game_file(std::string_view text);  // by its ending alone

// For what the user named, since it may compile: a built-in or standard game, a game file, or the
// game of a file that this process has loaded. A name ignores letter case.
std::shared_ptr<const Game> make_game(std::string_view name, const RuleOptions& options = {});

// Loads a game file, so that find_game can use it. A standard game's name will do too.
std::shared_ptr<const Game> name_game_file(const std::filesystem::path& path);

// For whatever was stored or received. It never compiles. Failing a game with that fingerprint,
// it takes a file of that game's name which the user named, and warns that its rules were edited.
std::shared_ptr<const Game> find_game(const GameId& id);

}  // namespace stonezero
