#include "env/files/loader.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "core/hash.h"
#include "env/derived/derived_game.h"
#include "env/files/cache.h"
#include "env/files/compiler.h"
#include "env/files/library.h"
#include "env/files/trial.h"

namespace stonezero {
namespace {

namespace fs = std::filesystem;
using SharedGame = std::shared_ptr<const Game>;

struct Loaded {
  std::recursive_mutex mutex;
  std::map<std::tuple<fs::path, fs::path, RuleOptions>, SharedGame>
      games;                                               // (library, source, options)
  std::map<std::string, SharedGame, std::less<>> by_name;  // of those that the user named
  std::map<std::string, SharedGame> by_fingerprint;
};

// Never destroyed, since other threads may still be playing at exit.
Loaded& loaded() {
  static auto* const all = new Loaded;
  return *all;
}

std::string survey_key(const fs::path& library, const RuleOptions& options) {
  Hash hash;
  hash.add_text(library.stem().string()).add_text(env_sources_hash());
  for (const auto& [name, value] : options) hash.add_text(name).add_text(value);
  return hash.text();
}

// A build's first run under some options is in another process, in case it crashes.
std::string survey_apart(const fs::path& library, const RuleOptions& options) {
  return run_trial([&]() -> const abi::Table& { return open_game_library(library); }, options,
                   [&](const std::shared_ptr<const RuleBook>& book, CallTrace& /*trace*/) {
                     const auto known = recall("surveys", survey_key(library, book->options()));
                     if (known && Survey::decode(*known, book->geometry())) return *known;
                     return survey_game(*book).encode();
                   });
}

SharedGame game_of(const fs::path& library, const fs::path& source, const RuleOptions& options) {
  const std::scoped_lock lock(loaded().mutex);
  if (const auto known = loaded().games.find({library, source, options});
      known != loaded().games.end()) {
    return known->second;
  }
  auto text = recall("surveys", survey_key(library, options));
  if (!text) text = survey_apart(library, options);
  const auto book = std::make_shared<const RuleBook>(open_game_library(library), options);
  auto survey = Survey::decode(*text, book->geometry());
  if (!survey) survey = Survey::decode(survey_apart(library, options), book->geometry());
  if (!survey) throw InputError("its description is not the same each time");
  for (const RuleOptions& spelling : {options, book->options()}) {
    remember("surveys", survey_key(library, spelling), survey->encode());
  }

  const auto same = loaded().games.find({library, source, book->options()});
  const auto with_rules = [=](const RuleOptions& others) {
    return game_of(library, source, others);
  };
  const SharedGame game =
      same != loaded().games.end()
          ? same->second
          : std::make_shared<DerivedGame>(book, *survey,
                                          DerivedGame::Origin{library, source, with_rules});
  remember("fingerprints", game->fingerprint(), library.stem());
  loaded().games[{library, source, options}] = loaded().games[{library, source, book->options()}] =
      game;
  return loaded().by_fingerprint[game->fingerprint()] = game;
}

}  // namespace

SharedGame load_game_file(const fs::path& source, const RuleOptions& options,
                          const std::vector<std::string>& taken) {
  const std::scoped_lock lock(loaded().mutex);
  const fs::path library = compile_game(source, Build::kFast);
  try {
    SharedGame game = game_of(library, source, options);
    if (std::ranges::count(taken, game->info().name) > 0) {
      throw InputError("{} is a built-in game; give yours another name", game->info().name);
    }
    return loaded().by_name[std::string(game->info().name)] = game;
  } catch (const InputError& error) {
    throw InputError("{}: {}", source.string(), error.what());
  }
}

SharedGame load_compiled_game(std::string_view bytes, const RuleOptions& options) {
  const std::scoped_lock lock(loaded().mutex);
  return game_of(store_library(bytes), {}, options);
}

SharedGame named_game(std::string_view name, const RuleOptions& options) {
  const std::scoped_lock lock(loaded().mutex);
  const auto found = loaded().by_name.find(name);
  return found == loaded().by_name.end() ? nullptr : found->second->with_rules(options);
}

std::string other_games(std::string_view wanted) {
  std::error_code ignored;
  const std::string file = formatted("{}.cpp", wanted);
  return formatted("any game file, such as {}", fs::exists(file, ignored) ? file : "my_game.cpp");
}

SharedGame built_game(const GameId& id) {
  const std::scoped_lock lock(loaded().mutex);
  const auto candidate = [&](const auto& make) -> SharedGame {
    try {
      SharedGame game = make();
      return game != nullptr && game->id() == id ? game : nullptr;
    } catch (const InputError&) {
      return nullptr;  // it lacks these options, or is another release's
    }
  };
  if (SharedGame game = candidate([&] { return named_game(id.name, id.rules); })) return game;
  if (const auto known = loaded().by_fingerprint.find(id.fingerprint);
      known != loaded().by_fingerprint.end() && known->second->id() == id) {
    return known->second;
  }
  return candidate([&] {
    const fs::path library = stored_library(recall("fingerprints", id.fingerprint).value_or(""));
    return library.empty() ? nullptr : game_of(library, {}, id.rules);
  });
}

}  // namespace stonezero
