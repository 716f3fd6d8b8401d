// loader.h for a build of the library alone, which compiles nothing: one game file may be linked
// in.
#include <map>
#include <mutex>

#include "env/derived/derived_game.h"
#include "env/files/loader.h"
#include "env/files/standard_games.h"

// From the game file, or else from no_linked_game.cpp.
extern "C" const stonezero::abi::Table* stonezero_game();
// As in Edition: from a web export, or else from unknown_code.cpp.
extern "C" const char* stonezero_game_code();

namespace stonezero {
namespace {

using SharedGame = std::shared_ptr<const Game>;

SharedGame linked_game(const RuleOptions& options) {
  // Never destroyed, since other threads may still be playing at exit.
  static auto* const mutex = new std::mutex;
  static auto* const games = new std::map<RuleOptions, SharedGame>;
  const auto book = std::make_shared<const RuleBook>(*stonezero_game(), options);
  const std::scoped_lock lock(*mutex);
  SharedGame& game = (*games)[book->options()];
  if (!game) {
    game = std::make_shared<DerivedGame>(
        book, survey_game(*book), DerivedGame::Origin{{}, {}, stonezero_game_code(), linked_game});
  }
  return game;
}

std::string linked_name() {
  return stonezero_game() == nullptr ? "" : RuleBook(*stonezero_game(), {}).description().name;
}

constexpr const char* kCannotCompile =
    "this build cannot load a game file; one that was linked into it goes by its name";

}  // namespace

SharedGame load_game_file(const std::filesystem::path& /*source*/, const RuleOptions& /*options*/,
                          const std::vector<std::string>& /*taken*/) {
  throw InputError(kCannotCompile);
}

SharedGame load_game_library(std::string_view /*bytes*/, const RuleOptions& /*options*/) {
  throw InputError(kCannotCompile);
}

SharedGame named_game(std::string_view name, const RuleOptions& options) {
  return !name.empty() && name == linked_name() ? linked_game(options) : nullptr;
}

SharedGame built_game(const GameId& id) {
  SharedGame game = named_game(id.name, id.rules);
  return game && game->fingerprint() == id.fingerprint ? game : standard_game(id);
}

std::string other_games(std::string_view /*wanted*/) { return linked_name(); }

}  // namespace stonezero
