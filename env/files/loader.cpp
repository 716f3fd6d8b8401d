#include "env/files/loader.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "core/hash.h"
#include "core/log.h"
#include "env/derived/derived_game.h"
#include "env/files/cache.h"
#include "env/files/compiler.h"
#include "env/files/library.h"
#include "env/files/standard_games.h"
#include "env/files/trial.h"

namespace stonezero {
namespace {

namespace fs = std::filesystem;
using SharedGame = std::shared_ptr<const Game>;

struct Loaded {
  std::recursive_mutex mutex;
  // By library, code, source and options.
  std::map<std::tuple<fs::path, std::string, fs::path, RuleOptions>, SharedGame> games;
  // The last that the user named.
  std::map<std::string, SharedGame, std::less<>> by_name;
  std::map<std::string, SharedGame> by_fingerprint;
  std::map<std::string, SharedGame> by_code;
  std::vector<SharedGame> pinned;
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
                     DerivedGame::check_limits(*book);
                     return survey_game(*book).encode();
                   });
}

// The cache's folder that has a library's name under each code with this fingerprint.
std::string codes_folder(const std::string& fingerprint) { return "codes/" + fingerprint; }

SharedGame game_of(const Built& built, const fs::path& source, const RuleOptions& options) {
  const std::scoped_lock lock(loaded().mutex);
  const fs::path& library = built.library;
  const auto key = [&](const RuleOptions& spelling) {
    return std::tuple(library, built.code, source, spelling);
  };
  if (const auto known = loaded().games.find(key(options)); known != loaded().games.end()) {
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

  const auto same = loaded().games.find(key(book->options()));
  const auto with_rules = [=](const RuleOptions& others) { return game_of(built, source, others); };
  const SharedGame game =
      same != loaded().games.end()
          ? same->second
          : std::make_shared<DerivedGame>(
                book, *survey, DerivedGame::Origin{library, source, built.code, with_rules});
  if (!built.code.empty()) remember(codes_folder(game->fingerprint()), built.code, library.stem());
  if (!source.empty())
    loaded().by_fingerprint[game->fingerprint()] = loaded().by_code[built.code] = game;
  return loaded().games[key(options)] = loaded().games[key(book->options())] = game;
}

// Null unless it has the fingerprint, under the options.
SharedGame fitting(const GameId& id, const std::function<SharedGame()>& make) try {
  const SharedGame game = make();
  return game != nullptr && game->fingerprint() == id.fingerprint ? game : nullptr;
} catch (const InputError&) {
  return nullptr;  // it lacks these options, or is another release's
}

SharedGame named_in(const std::map<std::string, SharedGame>& games, const std::string& key,
                    const GameId& id) {
  const auto found = games.find(key);
  if (found == games.end()) return nullptr;
  return fitting(id, [&] { return found->second->with_rules(id.rules); });
}

SharedGame cached(const std::optional<std::string>& stem, const std::string& code,
                  const GameId& id) {
  const fs::path library = stored_library(stem.value_or(""));
  if (library.empty()) return nullptr;
  return fitting(id, [&] { return game_of({library, code}, {}, id.rules); });
}

SharedGame only_cached(const GameId& id) {
  std::map<std::string, std::string> codes;  // by library, since two codes may compile alike
  // Releases before editions kept the last library of each fingerprint.
  if (const auto stem = recall("fingerprints", id.fingerprint)) codes[*stem] = "";
  for (const std::string& code : remembered_keys(codes_folder(id.fingerprint))) {
    codes[recall(codes_folder(id.fingerprint), code).value_or("")] = code;
  }
  std::erase_if(codes, [](const auto& each) { return stored_library(each.first).empty(); });
  if (codes.size() > 1) {
    throw InputError(
        "its game, {}, is a game file, and several that were built here may be the one; name the "
        "file with --game FILE",
        quote(id.name));
  }
  return codes.empty() ? nullptr : cached(codes.begin()->first, codes.begin()->second, id);
}

}  // namespace

SharedGame load_game_file(const fs::path& source, const RuleOptions& options,
                          const std::vector<std::string>& taken) {
  const std::scoped_lock lock(loaded().mutex);
  const Built built = compile_game(source, Build::kFast);
  try {
    SharedGame game = game_of(built, source, options);
    if (std::ranges::count(taken, game->info().name) > 0) {
      throw InputError("{} is a built-in game; give yours another name", game->info().name);
    }
    return loaded().by_name[std::string(game->info().name)] = game;
  } catch (const InputError& error) {
    throw InputError("{}: {}", source.string(), error.what());
  }
}

SharedGame load_game_library(std::string_view bytes, const RuleOptions& options) {
  const std::scoped_lock lock(loaded().mutex);
  return game_of({store_library(bytes), ""}, {}, options);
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
  if (!Hash::is_text(id.fingerprint)) return nullptr;  // it names a folder
  const std::scoped_lock lock(loaded().mutex);
  for (const SharedGame& game : loaded().pinned) {
    if (game->fingerprint() == id.fingerprint) return game;
  }
  const std::string& code = id.edition.code;
  SharedGame game = named_in(loaded().by_code, code, id);
  if (const SharedGame own = standard_game(id.name, {});
      !game && own && own->edition().code == code) {
    game = standard_game(id);
  }
  if (!game) game = cached(recall(codes_folder(id.fingerprint), code), code, id);
  if (!game) game = fitting(id, [&] { return named_game(id.name, id.rules); });
  if (!game) game = named_in(loaded().by_fingerprint, id.fingerprint, id);
  if (!game) game = only_cached(id);
  if (!game) game = standard_game(id);
  if (!game || game->info().name != id.name) return nullptr;
  if (const Edit edit = game->edit_since(id); edit.code) {
    warn(edit.text(id.name) + " since this was stored");
  }
  return game;
}

PinnedGame::PinnedGame(SharedGame game) : game_(std::move(game)) {
  const std::scoped_lock lock(loaded().mutex);
  loaded().pinned.push_back(game_);
}

PinnedGame::~PinnedGame() {
  const std::scoped_lock lock(loaded().mutex);
  loaded().pinned.erase(std::ranges::find(loaded().pinned, game_));
}

}  // namespace stonezero
