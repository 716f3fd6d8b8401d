#include "cli/train_request.h"

#include <algorithm>

#include "cli/inputs.h"
#include "cli/python_command.h"
#include "cli/train_settings.h"
#include "env/registry.h"
#include "nn/model.h"
#include "train/config_file.h"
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
  if (fs::exists(fs::path(name) / kRunModelName)) {
    throw InputError("{}: has a model and no checkpoint; --from starts a new run from it", name);
  }
  if (fs::exists(name)) return name;
  throw InputError("no such config file or game: {}{}; the games are {}", name,
                   suggestion(name, game_names()), join(game_names(), ", "));
}

// The run folder whose own config this is, or an empty path.
fs::path run_of(const fs::path& config) {
  const fs::path beside = config.has_parent_path() ? config.parent_path() : ".";
  return config.filename() == kRunConfigName && holds_run(beside) ? beside : fs::path();
}

TrainConfig new_config(const TrainOptions& options, const fs::path& file) {
  const std::vector<Override> given = given_settings(options);
  std::vector<Override> stated = read_settings(file);
  TrainConfig config = resolve_config(stated, file.string(), given);
  if (!run_of(file).empty()) stated.clear();  // it lists every key, whatever its user meant
  warn_of_idle_settings(config, options, stated, given);
  return config;
}

TrainConfig config_to_resume(const TrainOptions& options, const fs::path& file,
                             const fs::path& run) {
  // A game's name says only which game: its default run may have changed since this one began.
  const bool by_name = names_a_game(options.source);
  std::vector<Override> given = given_settings(options);
  if (by_name) given.push_back({"game", options.source, "CONFIG"});
  TrainConfig config = resumed_config(run / kRunConfigName, by_name ? fs::path() : file, given);
  warn_of_idle_settings(config, options, {}, given);
  return config;
}

}  // namespace

RunRequest run_request(const TrainOptions& options) {
  const fs::path config = config_path(options.source);
  fs::path out = options.out;
  if (options.resume && out.empty()) out = run_of(config);
  if (options.resume && out.empty()) out = newest_run(load_config(config, {}).game);
  if (!options.resume && out.empty() && !names_a_game(options.source) &&
      holds_run(options.source)) {
    throw InputError(
        "{} is a run folder: add --resume to go on with it, or --out to repeat it in another",
        options.source);
  }
  const bool stored = options.resume && holds_run(out) && fs::exists(out / kRunConfigName);
  std::vector<std::string> driver = {"cluster", "--address=" + options.cluster};
  if (options.verbose) driver.emplace_back("--verbose");
  return {stored ? config_to_resume(options, config, out) : new_config(options, config),
          out,
          options.resume,
          options.device,
          {options.cluster, python_command(driver)}};
}

}  // namespace stonezero
