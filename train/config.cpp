#include "train/config.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/log.h"
#include "env/registry.h"
#include "nn/net.h"
#include "train/config_file.h"

namespace stonezero {
namespace {

constexpr int kFormatVersion = 1;
constexpr std::string_view kRulePrefix = "rules.";

void apply(const Override& setting, TrainConfig& config) {
  if (is_section(setting.key)) throw InputError("{} holds keys, not a value", setting.key);
  if (setting.key == "format_version") {
    if (setting.value == std::to_string(kFormatVersion)) return;
    throw InputError(
        "format_version is {} and this release reads {}; a newer StoneZero may open it",
        quote(setting.value), kFormatVersion);
  }
  if (setting.key.starts_with(kRulePrefix)) {
    config.rules[setting.key.substr(kRulePrefix.size())] = setting.value;
    return;
  }
  std::vector<std::string> names;
  for (const Setting& key : train_settings(config)) {
    names.push_back(key.name);
    if (key.name != setting.key) continue;
    if (setting.value.empty()) throw InputError("{} needs one value", key.name);
    key.set_text(setting.value);
    return;
  }
  names.insert(names.end(), kSections.begin(), kSections.end());
  throw InputError("unknown key {}{}", quote(setting.key), suggestion(setting.key, names));
}

// Every key that has a value, in the order of a file.
std::vector<std::pair<std::string, std::string>> values_of(TrainConfig config) {
  std::vector<std::pair<std::string, std::string>> values;
  for (const Setting& row : train_settings(config)) {
    // Without start positions, a stored config has only the keys that the first release reads.
    if (row.name == "selfplay.positions_share" && config.positions_file.empty()) continue;
    if (!row.text().empty()) values.emplace_back(row.name, row.text());
  }
  for (const auto& [name, value] : config.rules)
    values.emplace_back(formatted("{}{}", kRulePrefix, name), value);
  return values;
}

// What a checkpoint is bound to.
bool is_fixed(const std::string& key) {
  return key == "game" || key == "net" || key == "seed" || key.starts_with(kRulePrefix);
}

// "KEY is A, and the run to resume has B", or nothing if they agree.
std::string difference(const Override& setting, const TrainConfig& run) {
  std::vector<Override> settings;
  for (const auto& [key, value] : values_of(run)) {
    if (setting.key != "game" || key == "game") settings.push_back({key, value, ""});
  }
  const auto value_in = [&](const TrainConfig& config) -> std::string {
    for (const auto& [key, value] : values_of(config)) {
      if (key == setting.key) return value;
    }
    return "";
  };
  const std::string given = value_in(resolve_config(settings, "", {setting}));
  if (given == value_in(run)) return "";
  return formatted("{}: {} is {}, and the run to resume has {}", setting.source, setting.key, given,
                   value_in(run));
}

void check_agrees(const Override& setting, const TrainConfig& run) {
  const std::string differs = difference(setting, run);
  if (differs.empty()) return;
  throw InputError("{}; {}", differs,
                   is_fixed(setting.key)
                       ? "this key cannot change, but --from starts a new run from a model"
                       : formatted("choose with --set {}=VALUE", setting.key));
}

// The stored path is absolute, and the folder that a relative one was typed in may have moved.
bool began_from(const TrainConfig& run, const std::filesystem::path& model) {
  const auto folder = [](const std::filesystem::path& path) {
    return (path / "").lexically_normal().string();
  };
  return !run.start_from.empty() && (folder(run.start_from) == folder(absolute(model)) ||
                                     folder(run.start_from).ends_with("/" + folder(model)));
}

// True for a key that was settled when the run began: a model to start from brings its own net.
bool check_settled(const Override& setting, const TrainConfig& run) {
  if (setting.key == "start_from") {
    if (began_from(run, setting.value)) return true;
    throw InputError(
        "{}: the run to resume did not start from {}; leave that out, or leave out --resume to "
        "start a new run from it",
        setting.source, setting.value);
  }
  if (setting.key != "net" || run.start_from.empty()) return false;
  const std::string differs = difference(setting, run);
  if (!differs.empty()) warn(differs + ", its starting model's, which it keeps");
  return true;
}

}  // namespace

TrainConfig resolve_config(std::vector<Override> settings, const std::string& file_name,
                           const std::vector<Override>& overrides) {
  settings.insert(settings.end(), overrides.begin(), overrides.end());

  TrainConfig config;
  std::map<std::string, std::string> sources;
  const auto blaming = [&](const std::string& key, const auto& work) {
    try {
      work();
    } catch (const InputError& error) {
      throw InputError("{}: {}", sources[key], error.what());
    }
  };
  for (const Override& setting : settings) {
    sources[setting.key] = setting.source;
    blaming(setting.key, [&] { apply(setting, config); });
  }

  if (config.game.empty()) throw InputError("{}: the key 'game' is missing", file_name);
  blaming("game", [&] { make_game(config.game); });
  for (const auto& rule : config.rules) {
    blaming(formatted("{}{}", kRulePrefix, rule.first), [&] { make_game(config.game, {rule}); });
  }
  const auto game = make_game(config.game, config.rules);
  config.game = game->info().name;
  config.rules = game->rules();
  blaming("net", [&] { config.net = NetShape::parse(config.net, game->info()).text(); });
  return config;
}

TrainConfig parse_config(const std::string& yaml, const std::string& file_name,
                         const std::vector<Override>& overrides) {
  return resolve_config(read_settings(yaml, file_name), file_name, overrides);
}

TrainConfig load_config(const std::filesystem::path& path, const std::vector<Override>& overrides) {
  return resolve_config(read_settings(path), path.string(), overrides);
}

TrainConfig resumed_config(const std::filesystem::path& stored, const std::filesystem::path& stated,
                           const std::vector<Override>& overrides) {
  const std::vector<Override> settings = read_settings(stored);
  const TrainConfig run = resolve_config(settings, stored.string(), {});
  const auto overridden = [&](const std::string& key) {
    return std::ranges::count(overrides, key, &Override::key) > 0;
  };
  for (const Override& setting : stated.empty() ? std::vector<Override>() : read_settings(stated)) {
    const std::string& key = setting.key;
    if (overridden(key) || (key == "minutes" && overridden("iterations"))) continue;
    if (key == "minutes" || key == "iterations" || key == "threads") {
      // Flags usually set these three, so a file that differs is no sign of a mistake.
      const std::string differs = difference(setting, run);
      if (!differs.empty()) warn(formatted("{}, which it keeps; --{} changes that", differs, key));
    } else if (key == "start_from" && !run.start_from.empty()) {
      if (began_from(run, setting.value)) continue;  // --from may have overridden it
      warn(formatted("{}: start_from has no effect: the run began from {}", setting.source,
                     run.start_from));
    } else if (!check_settled(setting, run)) {
      check_agrees(setting, run);
    }
  }
  std::vector<Override> changes;
  for (const Override& setting : overrides) {
    if (check_settled(setting, run)) continue;
    if (is_fixed(setting.key)) check_agrees(setting, run);
    changes.push_back(setting);
  }
  return resolve_config(settings, stored.string(), changes);
}

std::string config_text(const TrainConfig& config) {
  YAML::Node root;
  root["format_version"] = kFormatVersion;
  for (const auto& [key, value] : values_of(config)) {
    const size_t dot = key.find('.');
    if (dot == std::string::npos) {
      root[key] = value;
    } else {
      root[key.substr(0, dot)][key.substr(dot + 1)] = value;
    }
  }
  return YAML::Dump(root) + "\n";
}

}  // namespace stonezero
