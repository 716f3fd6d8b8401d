#include "train/config/resumed_config.h"

#include "core/error.h"
#include "core/log.h"
#include "core/os/files.h"
#include "env/files/loader.h"
#include "env/registry.h"
#include "env/start_positions.h"
#include "nn/net_shape.h"
#include "train/config/auto_net.h"
#include "train/config/edited_game.h"
#include "train/config/sized_config.h"
#include "train/run_files.h"

namespace stonezero {
namespace {

namespace fs = std::filesystem;

bool is_fixed(TrainConfig config, const std::string& key) {
  const auto fixes = [&](const Setting& row) { return row.fixed && row.name == key; };
  return key.starts_with(kRulePrefix) || std::ranges::any_of(train_settings(config), fixes);
}

std::string value_in(const TrainConfig& config, const std::string& wanted) {
  for (const auto& [key, value] : stored_values(config)) {
    if (key == wanted) return value;
  }
  return wanted.starts_with(kRulePrefix) ? "its default" : "none";
}

// The stored path is absolute, and the folder that a relative one was typed in may have moved.
bool began_from(const TrainConfig& run, const fs::path& run_folder, const fs::path& model) {
  std::error_code unreadable;
  if (const fs::path copy = run_folder / kRunStartName;
      exists(copy, unreadable) && is_regular_file(model, unreadable)) {
    return read_file(copy, kMaxModelBytes) == read_file(model, kMaxModelBytes);
  }
  const auto folder = [](const fs::path& path) { return (path / "").lexically_normal().string(); };
  return !run.start_from.empty() && (folder(run.start_from) == folder(absolute(model)) ||
                                     folder(run.start_from).ends_with("/" + folder(model)));
}

// If the run may go on with the game, `stored` takes that game's edition.
void adopt_game(const Game& game, const std::string& file, ConfigFile& stored,
                const fs::path& run) {
  const GameId id = stored_id(stored);
  if (id.name != game.info().name) return;  // that is refused by itself
  SelfPlayConfig selfplay;
  for (const Setting& row : selfplay_settings(selfplay)) {
    if (const Override* given = last_setting(stored.settings, "selfplay." + row.name)) {
      row.set_text(given->value);
    }
  }
  check_edit(run, id, selfplay, game, file);
  stored.settings.push_back(
      {std::string(kEditionKey), game.with_rules(id.rules)->edition().text(), stored.name});
}

std::string difference(const Override& setting, const std::string& value, const TrainConfig& run) {
  return formatted("{}: {} is {}, and the run to resume has {}", setting.source, setting.key, value,
                   value_in(run, setting.key));
}

[[noreturn]] void refuse(const std::string& differs, const TrainConfig& run,
                         const std::string& key) {
  throw InputError("{}; {}", differs,
                   is_fixed(run, key)
                       ? "this key cannot change, but --from starts a new run from a model"
                       : formatted("choose with --set {}=VALUE", key));
}

// True for a setting that was spent when the run began: it named the game or a model to start from,
// scaled the sizes, let `auto` pick a net, or gave start positions that the run has copied.
bool is_spent(const Override& setting, bool stated, const TrainConfig& run,
              const fs::path& folder) {
  const auto& [key, value, source] = setting;
  if (key == "game" || (stated && key == kFingerprintKey)) {
    const std::string given = key == "game" ? game_name(value) : value;
    if (given != value_in(run, key)) refuse(difference(setting, given, run), run, key);
    return key != "game" || !is_game_file(value);
  }
  if (key == "start_from") {
    if (began_from(run, folder, value)) return true;
    if (!stated || run.start_from.empty()) {
      throw InputError(
          "{}: the run to resume did not start from {}; leave that out, or leave out --resume to "
          "start a new run from it",
          source, value);
    }
    // --from may have overridden it.
    warn(formatted("{}: start_from has no effect: the run began from {}", source, run.start_from));
    return true;
  }
  if (std::error_code unreadable;
      key == kPositionsKey && !run.positions_file.empty() && !fs::exists(value, unreadable)) {
    warn(formatted("{}: {} is not there, so the run keeps its own copy of its start positions",
                   source, value));
    return true;
  }
  return key == kSizedForKey || (key == "net" && is_auto_net(value)) ||
         (stated && key == kEditionKey);
}

// For a setting under which `wanted` differs from the run. False if it changes the run, and true if
// the run keeps its own value. `stated` is the file that it comes from, if it does.
bool is_overruled(const Override& setting, const ConfigFile* stated, const TrainConfig& wanted,
                  const TrainConfig& run) {
  const std::string& key = setting.key;
  const std::string value = value_in(wanted, key);
  std::string differs = difference(setting, value, run);
  if (key == "net" && !run.start_from.empty()) {
    warn(differs + ", its starting model's, which it keeps");
    return true;
  }
  if (stated == nullptr) {
    if (!is_fixed(run, key)) return false;
  } else if (key == "minutes" || key == "iterations" || key == "threads") {
    // Flags usually set these three, so a file that differs is no sign of a mistake.
    warn(formatted("{}, which it keeps; --{} changes that", differs, key));
    return true;
  } else if (grows_with_cores(key) && last_setting(stated->settings, kSizedForKey) != nullptr) {
    // The run may have begun on any number of cores.
    const int stored = std::stoi(value_in(run, key));
    const int given = std::stoi(value);
    if (stored % given == 0 && stored / given <= kLargestScale) return true;
  } else if (key == kPositionsKey && !run.positions_file.empty()) {
    const auto game = game_of(run);
    if (load_start_positions(*game, value) == load_start_positions(*game, run.positions_file))
      return true;
    differs =
        formatted("{}: {} holds other positions than the run to resume", setting.source, value);
  }
  refuse(differs, run, key);
}

// The run's own config, with the edition of the code that it goes on with.
ConfigFile stored_config(const fs::path& folder, const Override* game) {
  ConfigFile file = read_config_file(folder / kRunConfigName);
  file.may_compile = false;
  if (game != nullptr && is_game_file(game->value)) {
    adopt_game(*make_game(game->value), game->value, file, folder);
  } else if (const GameId id = stored_id(file); !id.fingerprint.empty()) {
    if (const auto built = built_game(id)) adopt_game(*built, "its cached build", file, folder);
  }
  return file;
}

}  // namespace

TrainConfig resumed_config(const fs::path& folder, const ConfigFile& stated,
                           const std::vector<Override>& overrides) {
  const auto overridden = [&](std::string_view key) {
    return last_setting(overrides, key) != nullptr;
  };
  const ConfigFile file =
      stored_config(folder, last_setting(overridden("game") ? overrides : stated.settings, "game"));
  const TrainConfig run = resolve_config(file, {});

  std::vector<Override> asked;
  for (const Override& setting : stated.settings) {
    if (overridden(setting.key) || (setting.key == "minutes" && overridden("iterations"))) continue;
    if (!is_spent(setting, true, run, folder)) asked.push_back(setting);
  }
  for (const Override& setting : overrides) {
    if (!is_spent(setting, false, run, folder)) asked.push_back(setting);
  }
  TrainConfig wanted = resolve_config(file, asked);

  for (const Override& setting : asked) {
    const std::string& key = setting.key;
    if (&setting != last_setting(asked, key) || value_in(wanted, key) == value_in(run, key))
      continue;
    if (!is_overruled(setting, overridden(key) ? nullptr : &stated, wanted, run)) continue;
    for (const Setting& row : train_settings(wanted)) {
      if (row.name == key) row.set_text(value_in(run, key));
    }
  }
  return wanted;
}

}  // namespace stonezero
