#include "train/config/config.h"

#include <yaml-cpp/yaml.h>

#include <utility>

#include "core/error.h"
#include "env/check/check.h"
#include "env/registry.h"
#include "nn/model.h"
#include "train/config/auto_net.h"
#include "train/config/sized_config.h"

namespace stonezero {
namespace {

constexpr int kFormatVersion = 1;

template <class Work>
auto blaming(const Override& setting, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError("{}: {}", setting.source, error.what());
  }
}

void apply(const Override& setting, TrainConfig& config) {
  if (is_section(setting.key)) throw InputError("{} holds keys, not a value", setting.key);
  if (setting.key == "format_version") {
    if (setting.value == std::to_string(kFormatVersion)) return;
    throw InputError(
        "format_version is {} and this release reads {}; a newer StoneZero may open it",
        quote(setting.value), kFormatVersion);
  }
  if (setting.key.starts_with(kRulePrefix)) return;  // the game checks those
  std::vector<std::string> names;
  for (const Setting& row : train_settings(config)) {
    names.push_back(row.name);
    if (row.name != setting.key) continue;
    if (setting.value.empty()) throw InputError("{} needs one value", row.name);
    row.set_text(setting.value);
    return;
  }
  names.insert(names.end(), kSections.begin(), kSections.end());
  throw InputError("unknown key {}{}", quote(setting.key), suggestion(setting.key, names));
}

TrainConfig applied(const std::vector<Override>& settings, TrainConfig config) {
  for (const Override& setting : settings) blaming(setting, [&] { apply(setting, config); });
  return config;
}

// The options among these settings, unchecked.
RuleOptions rules_in(const std::vector<Override>& settings) {
  RuleOptions rules;
  for (const auto& [key, value, source] : settings) {
    if (key.starts_with(kRulePrefix)) rules[key.substr(kRulePrefix.size())] = value;
  }
  return rules;
}

// Under any rule options.
std::shared_ptr<const Game> stored_game(const std::string& name, const ConfigFile& file) {
  GameId id = stored_id(file);
  id.name = name;
  if (id.fingerprint.empty()) id.rules.clear();
  return find_game(id);
}

// A refusal is blamed on the option that causes it, if one does so alone.
std::shared_ptr<const Game> under_rules(const Game& game, const std::vector<Override>& settings) {
  const RuleOptions rules = rules_in(settings);
  try {
    return game.with_rules(rules);
  } catch (const InputError&) {
    for (const auto& rule : rules) {
      blaming(*last_setting(settings, formatted("{}{}", kRulePrefix, rule.first)),
              [&] { return game.with_rules({rule}); });
    }
    throw;
  }
}

// A model to start from brings its own.
std::string intended_net(const TrainConfig& config, const Game& game) {
  if (config.start_from.empty() || !is_auto_net(config.net)) return config.net;
  return load_model(config.start_from, game).net->shape.text();
}

TrainConfig defaults_for_file(const Game& game, const GameProfile& profile,
                              const TrainConfig& config, const std::vector<Override>& settings) {
  const TrainConfig defaults = sized_config(game, profile, intended_net(config, game));
  const bool deep =
      is_cell_net(defaults.net) && repays_depth(game.info(), profile, applied(settings, defaults));
  return deep ? sized_for_depth(defaults) : defaults;
}

// Multiplies the games and the batch, as far as their ranges allow, unless `exact` sets them.
void scale_up(TrainConfig& config, int sized_for, const std::vector<Override>& exact) {
  const int scale = scale_for_cores(cores_used(config), sized_for);
  for (const Setting& row : train_settings(config)) {
    if (!grows_with_cores(row.name) || last_setting(exact, row.name) != nullptr) continue;
    row.set_number(std::min(row.high, scale * row.number()));
  }
}

}  // namespace

std::string game_name(const std::string& name_or_file) {
  if (!is_game_file(name_or_file)) return lower(trim(name_or_file));
  return std::string(make_game(name_or_file)->info().name);
}

GameId stored_id(const ConfigFile& file) {
  const auto text = [&](std::string_view key) {
    const Override* setting = last_setting(file.settings, key);
    return setting == nullptr ? "" : setting->value;
  };
  return {text("game"), rules_in(file.settings), text(kFingerprintKey),
          Edition::parse(text(kEditionKey))};
}

TrainConfig resolve_config(const ConfigFile& file, const std::vector<Override>& overrides) {
  for (const std::string_view key : {kFingerprintKey, kEditionKey}) {
    if (const Override* given = last_setting(overrides, key)) {
      throw InputError("{}: {} cannot be set; a run works it out", given->source, given->key);
    }
  }
  std::vector<Override> settings = file.settings;
  settings.insert(settings.end(), overrides.begin(), overrides.end());
  TrainConfig config = applied(settings, {});

  const Override* named = last_setting(settings, "game");
  if (named == nullptr) throw InputError("{}: the key 'game' is missing", file.name);
  const bool by_user = file.may_compile || last_setting(overrides, "game") != nullptr;
  const auto load = [&] {
    return by_user ? make_game(named->value) : stored_game(named->value, file);
  };
  // A game file's errors give its own name and line.
  const auto code = is_game_file(named->value) ? load() : blaming(*named, load);
  const auto game = under_rules(*code, settings);

  const bool from_file = !game->fingerprint().empty();
  // Sizing plays the game, so this comes first. The run that stored a fingerprint has done it.
  if (from_file && !game->is_standard() &&
      (game->fingerprint() != config.game_fingerprint ||
       game->edition().text() != config.game_edition)) {
    check_game(*game, CheckDepth::kQuick);
  }
  const GameProfile profile(*game);
  const bool module = is_module_net(config.net);
  TrainConfig defaults =
      from_file ? defaults_for_file(*game, profile, config, settings) : TrainConfig();
  if (module) defaults = sized_for_module(profile, defaults);
  config = applied(settings, defaults);
  if (from_file && !module && last_setting(settings, kSizedForKey) == nullptr)
    scale_up(config, kUsualCores, settings);
  scale_up(config, std::exchange(config.sized_for_cores, 0), overrides);
  if (is_game_file(named->value)) config.game_file = named->value;
  const GameId id = game->id();
  config.game = id.name;
  config.game_fingerprint = id.fingerprint;
  config.game_edition = id.edition.text();
  config.rules = id.rules;
  const Override* net = last_setting(settings, "net");
  if (module) {
    config.net = kModuleNet;
  } else if (net != nullptr && !is_auto_net(net->value)) {
    config.net = blaming(*net, [&] { return NetShape::parse(net->value, game->info()).text(); });
  } else if (!config.start_from.empty()) {
    config.net = kAutoNet;
  } else {
    config.net = is_auto_net(defaults.net) ? auto_mlp(game->info(), profile, config) : defaults.net;
  }
  return config;
}

TrainConfig load_config(const std::filesystem::path& path, const std::vector<Override>& overrides) {
  return resolve_config(read_config_file(path), overrides);
}

std::vector<std::pair<std::string, std::string>> stored_values(TrainConfig config) {
  std::vector<std::pair<std::string, std::string>> values;
  for (const Setting& row : train_settings(config)) {
    if (row.name != kSizedForKey && !row.text().empty()) values.emplace_back(row.name, row.text());
  }
  for (const auto& [name, value] : config.rules)
    values.emplace_back(formatted("{}{}", kRulePrefix, name), value);
  return values;
}

std::string config_text(const TrainConfig& config) {
  YAML::Node root;
  root["format_version"] = kFormatVersion;
  for (const auto& [key, value] : stored_values(config)) {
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
