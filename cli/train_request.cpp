#include "cli/train_request.h"

#include <algorithm>

#include "cli/inputs.h"
#include "env/registry.h"
#include "train/run_folder.h"

namespace stonezero {
namespace {

namespace fs = std::filesystem;

bool names_a_game(const std::string& name) {
  return !fs::is_regular_file(name) && std::ranges::count(game_names(), lower(name)) > 0;
}

fs::path config_path(const std::string& name) {
  if (names_a_game(name)) return shipped_file("configs/" + lower(name) + ".yaml");
  if (holds_run(name)) return fs::path(name) / kRunConfigName;
  if (fs::exists(name)) return name;
  throw InputError("no such config file or game: ", name, suggestion(name, game_names()),
                   "; the games are ", join(game_names(), ", "));
}

std::vector<Override> overrides(const Options& options) {
  std::vector<Override> list;
  for (const std::string& setting : options.settings) {
    const auto [key, value] = key_and_value(setting, "--set");
    list.push_back({key, value, "--set"});
  }
  for (const std::string& rule : options.rules) {
    const auto [key, value] = key_and_value(rule, "--rule");
    list.push_back({"rules." + key, value, "--rule"});
  }
  const auto flag = [&](const std::string& key, const auto& value) {
    if (value) list.push_back({key, concat(*value), "--" + key});
  };
  if (options.minutes) list.push_back({"iterations", "0", "--minutes"});
  flag("minutes", options.minutes);
  flag("iterations", options.iterations);
  flag("threads", options.threads);
  flag("seed", options.seed);
  if (options.start_from) list.push_back({"start_from", *options.start_from, "--from"});
  return list;
}

// Without --out: the folder of the config, if it is a run's own, or else the game's latest run.
fs::path folder_to_resume(const fs::path& config) {
  fs::path beside = config.has_parent_path() ? config.parent_path() : ".";
  if (config.filename() == kRunConfigName && holds_run(beside)) return beside;
  return newest_run(load_config(config, {}).game);
}

}  // namespace

RunRequest run_request(const Options& options) {
  const fs::path config = config_path(options.source);
  fs::path out = options.out;
  if (options.resume && out.empty()) out = folder_to_resume(config);
  if (!options.resume || !holds_run(out) || !fs::exists(out / kRunConfigName)) {
    if (!options.resume && out.empty() && !names_a_game(options.source) &&
        holds_run(options.source)) {
      throw InputError(options.source, " is a run folder: add --resume to go on with it, or --out ",
                       "to repeat it in another");
    }
    return {load_config(config, overrides(options)), out, options.resume};
  }
  // A game's name says only which game: its default run may have changed since this one began.
  const bool by_name = names_a_game(options.source);
  std::vector<Override> changes = overrides(options);
  if (by_name) changes.push_back({"game", options.source, "CONFIG"});
  return {resumed_config(out / kRunConfigName, by_name ? fs::path() : config, changes), out, true};
}

}  // namespace stonezero
