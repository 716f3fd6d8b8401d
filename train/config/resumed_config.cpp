#include "train/config/resumed_config.h"

#include "core/error.h"
#include "core/log.h"
#include "env/files/loader.h"
#include "env/registry.h"
#include "env/start_positions.h"
#include "train/config/auto_net.h"
#include "train/config/edited_game.h"
#include "train/config/sized_config.h"
#include "train/run_files.h"

namespace stonezero {
namespace {

namespace fs = std::filesystem;

// What a checkpoint is bound to.
bool is_fixed(const std::string& key) {
  return key == "game" || key == kFingerprintKey || key == kEditionKey || key == "net" ||
         key == "seed" || key.starts_with(kRulePrefix);
}

std::string value_in(const TrainConfig& config, const std::string& wanted) {
  for (const auto& [key, value] : stored_values(config)) {
    if (key == wanted) return value;
  }
  return wanted.starts_with(kRulePrefix) ? "its default" : "none";
}

// The stored path is absolute, and the folder that a relative one was typed in may have moved.
bool began_from(const TrainConfig& run, const fs::path& model) {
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

// Sets what is given against the stored config.
class StoredRun {
 public:
  explicit StoredRun(ConfigFile file) : file_(std::move(file)), run_(resolve_config(file_, {})) {}

  // For a setting in `stated`, a file that the user named.
  void check_stated(const Override& setting, const ConfigFile& stated) const {
    const std::string& key = setting.key;
    if (grows_with_cores(key) && last_setting(stated.settings, kSizedForKey) != nullptr &&
        is_scaled_from(setting)) {
      return;
    }
    if (key == "minutes" || key == "iterations" || key == "threads") {
      // Flags usually set these three, so a file that differs is no sign of a mistake.
      const std::string differs = difference(setting);
      if (!differs.empty()) warn(formatted("{}, which it keeps; --{} changes that", differs, key));
    } else if (key == "start_from" && !run_.start_from.empty()) {
      if (began_from(run_, setting.value)) return;  // --from may have overridden it
      warn(formatted("{}: start_from has no effect: the run began from {}", setting.source,
                     run_.start_from));
    } else if (!settled(setting)) {
      check_agrees(setting);
    }
  }

  // For one on the command line. False if it is to be left out.
  bool accepts(const Override& setting) const {
    if (settled(setting)) return false;
    if (is_fixed(setting.key)) check_agrees(setting);
    return true;
  }

 private:
  // "KEY is A, and the run to resume has B", or nothing if they agree.
  std::string difference(const Override& setting) const {
    const std::string& key = setting.key;
    if (key == kPositionsKey && !run_.positions_file.empty()) {
      const auto game = game_of(run_);
      if (load_start_positions(*game, setting.value) ==
          load_start_positions(*game, run_.positions_file)) {
        return "";
      }
      return formatted("{}: {} holds other positions than the run to resume", setting.source,
                       setting.value);
    }
    std::string given = setting.value;
    if (key == "game") {
      given = game_name(setting.value);
    } else if (key == kEditionKey) {
      return "";  // the run's own changes as it goes on with edited code
    } else if (key != kFingerprintKey) {
      given = value_in(resolve_config(file_, {setting}), key);
    }
    if (given == value_in(run_, key)) return "";
    return formatted("{}: {} is {}, and the run to resume has {}", setting.source, key, given,
                     value_in(run_, key));
  }

  // The run may have begun on any number of cores.
  bool is_scaled_from(const Override& setting) const {
    const int given = std::stoi(value_in(resolve_config(file_, {setting}), setting.key));
    const int stored = std::stoi(value_in(run_, setting.key));
    return stored % given == 0 && stored / given <= kLargestScale;
  }

  void check_agrees(const Override& setting) const {
    const std::string differs = difference(setting);
    if (differs.empty()) return;
    throw InputError("{}; {}", differs,
                     is_fixed(setting.key)
                         ? "this key cannot change, but --from starts a new run from a model"
                         : formatted("choose with --set {}=VALUE", setting.key));
  }

  // True for a key that was settled when the run began: its sizes are scaled, `auto` has picked a
  // net, a model to start from brings its own, and the run has a copy of its start positions.
  bool settled(const Override& setting) const {
    if (setting.key == "start_from") {
      if (began_from(run_, setting.value)) return true;
      throw InputError(
          "{}: the run to resume did not start from {}; leave that out, or leave out --resume to "
          "start a new run from it",
          setting.source, setting.value);
    }
    if (std::error_code unreadable; setting.key == kPositionsKey && !run_.positions_file.empty() &&
                                    !fs::exists(setting.value, unreadable)) {
      warn(formatted("{}: {} is not there, so the run keeps its own copy of its start positions",
                     setting.source, setting.value));
      return true;
    }
    if (setting.key == kSizedForKey) return true;
    if (setting.key == "net" && is_auto_net(setting.value)) return true;
    if (setting.key != "net" || run_.start_from.empty()) return false;
    const std::string differs = difference(setting);
    if (!differs.empty()) warn(differs + ", its starting model's, which it keeps");
    return true;
  }

  ConfigFile file_;
  TrainConfig run_;
};

}  // namespace

TrainConfig resumed_config(const fs::path& folder, const ConfigFile& stated,
                           const std::vector<Override>& overrides) {
  ConfigFile file = read_config_file(folder / kRunConfigName);
  file.may_compile = false;

  std::vector<Override> changes;
  const Override* named = last_setting(overrides, "game");
  if (named == nullptr) named = last_setting(stated.settings, "game");
  if (named != nullptr && is_game_file(named->value)) {
    adopt_game(*make_game(named->value), named->value, file, folder);
    changes.push_back(*named);
  } else if (const GameId id = stored_id(file); !id.fingerprint.empty()) {
    if (const auto built = built_game(id)) adopt_game(*built, "its cached build", file, folder);
  }

  const StoredRun run(file);
  const auto overridden = [&](std::string_view key) {
    return last_setting(overrides, key) != nullptr;
  };
  for (const Override& setting : stated.settings) {
    if (overridden(setting.key) || (setting.key == "minutes" && overridden("iterations"))) continue;
    run.check_stated(setting, stated);
  }
  for (const Override& setting : overrides) {
    if (run.accepts(setting) && setting.key != "game") changes.push_back(setting);
  }
  return resolve_config(file, changes);
}

}  // namespace stonezero
