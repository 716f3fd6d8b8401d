#include "cli/train/request.h"

#include <algorithm>

#include "cli/hand_over.h"
#include "cli/inputs.h"
#include "cli/train/given_settings.h"
#include "core/log.h"
#include "env/registry.h"
#include "nn/model.h"
#include "train/config/resumed_config.h"
#include "train/config/sized_config.h"
#include "train/store/run_folder.h"

namespace stonezero {
namespace {

namespace fs = std::filesystem;

bool is_among(const std::vector<std::string>& games, const std::string& name) {
  return !fs::is_regular_file(name) && std::ranges::count(games, lower(name)) > 0;
}

// As against a config or a run folder.
bool names_a_game(const std::string& name) {
  return is_among(built_in_names(), name) ||
         ((is_among(game_names(), name) || is_game_file(name)) && !holds_run(name));
}

// A game file has no config of its own, so its defaults are sized to it.
ConfigFile named_config(const std::string& name) {
  if (is_among(built_in_names(), name))
    return read_config_file(shipped_file("configs/" + lower(name) + ".yaml"));
  if (names_a_game(name)) return {name, {{"game", name, "CONFIG"}}, /*may_compile=*/true};
  if (holds_run(name)) return read_config_file(fs::path(name) / kRunConfigName);
  if (fs::exists(fs::path(name) / kRunModelName)) {
    throw InputError("{}: has a model and no checkpoint; --from starts a new run from it", name);
  }
  if (fs::exists(name)) return read_config_file(name);
  throw InputError(
      "no such config file or game: {}{}; the games are {}, or a game file that ends in .cpp", name,
      suggestion(name, game_names()), join(game_names(), ", "));
}

const Override& game_setting(const ConfigFile& file, const std::vector<Override>& given) {
  const Override* named = last_setting(given, "game");
  if (named == nullptr) named = last_setting(file.settings, "game");
  if (named == nullptr) throw InputError("{}: the key 'game' is missing", file.name);
  return *named;
}

// --game gives the file of a game that the config knows only by name.
void add_game_file(const std::string& path, const ConfigFile& file, std::vector<Override>& given) {
  const Override named = game_setting(file, given);
  if (is_game_file(named.value)) {
    warn(formatted("--game has no effect, since the game file {} is named", named.value));
    return;
  }
  name_game_file(path);
  if (game_name(path) != game_name(named.value)) {
    throw InputError("--game: {} holds the game {}, and {} is for {}", path, game_name(path),
                     file.name, quote(named.value));
  }
  given.push_back({"game", path, "--game"});
}

TrainConfig new_config(const TrainOptions& options, const ConfigFile& file,
                       const std::vector<Override>& given) {
  TrainConfig config = resolve_config(file, given);
  // A run's own config lists every key, whatever its user meant.
  warn_of_idle_settings(config, options,
                        run_of(file.name).empty() ? file.settings : std::vector<Override>(), given);
  return config;
}

TrainConfig config_to_resume(const TrainOptions& options, ConfigFile file, const fs::path& run,
                             const std::vector<Override>& given) {
  // A game's name says only which game: its default run may have changed since this one began.
  if (names_a_game(options.source)) file.settings = {{"game", options.source, "CONFIG"}};
  TrainConfig config = resumed_config(run, file, given);
  warn_of_idle_settings(config, options, {}, given);
  return config;
}

}  // namespace

RunRequest run_request(const TrainOptions& options) {
  ConfigFile file = named_config(options.source);
  std::vector<Override> given = given_settings(options);
  if (options.module_socket) {
    given.push_back({"net", std::string(kModuleNet), "net="});
    if (names_a_game(options.source)) std::erase_if(file.settings, gives_way_to_module);
  }
  if (options.game_file) add_game_file(*options.game_file, file, given);

  fs::path out = options.out;
  if (options.resume && out.empty()) out = run_of(file.name);
  if (options.resume && out.empty()) out = newest_run(game_name(game_setting(file, given).value));
  if (!options.resume && out.empty() && !names_a_game(options.source) &&
      holds_run(options.source)) {
    throw InputError(
        "{} is a run folder: add --resume to go on with it, or --out to repeat it in another",
        options.source);
  }
  const bool stored = options.resume && holds_run(out) && fs::exists(out / kRunConfigName);
  std::vector<std::string> driver = {"cluster", "--address=" + options.cluster};
  if (options.verbose) driver.emplace_back("--verbose");
  return {stored ? config_to_resume(options, file, out, given) : new_config(options, file, given),
          out,
          options.resume,
          options.device,
          {options.cluster, python_command(driver)},
          options.save_each,
          options.module_socket};
}

}  // namespace stonezero
