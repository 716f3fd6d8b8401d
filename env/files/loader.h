// Game files as games. A loaded one lasts as long as the process. Any thread may call these.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "env/game.h"

namespace stonezero {

// Compiles it if need be. Its game may have none of the `taken` names. Throws an InputError that
// begins with the file's name.
std::shared_ptr<const Game> load_game_file(const std::filesystem::path& source,
                                           const RuleOptions& options,
                                           const std::vector<std::string>& taken);

// Puts the bytes of a Game::library() in this user's cache, and runs them: for a cluster's workers.
std::shared_ptr<const Game> load_game_library(std::string_view bytes, const RuleOptions& options);

// From the file of that game's name that was loaded last, or null.
std::shared_ptr<const Game> named_game(std::string_view name, const RuleOptions& options);

// A loaded game or a cached build with just this fingerprint, or null. It compiles nothing. That of
// the same code comes first, then a file that the user named, the cache's only one and a standard
// game, each with a warning if its code differs. Throws an InputError if the cache has several.
std::shared_ptr<const Game> built_game(const GameId& id);

// While this lives, built_game gives this game for all that has its fingerprint: a run that goes on
// with edited code reads its earlier files by that code.
class PinnedGame {
 public:
  explicit PinnedGame(std::shared_ptr<const Game> game);
  ~PinnedGame();
  PinnedGame(const PinnedGame&) = delete;
  PinnedGame& operator=(const PinnedGame&) = delete;

 private:
  std::shared_ptr<const Game> game_;
};

// What can be played besides the built-in games, for the error that `wanted` is not there.
std::string other_games(std::string_view wanted);

}  // namespace stonezero
