#include "train/config.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <variant>

#include "agent/arena/arena.h"
#include "core/error.h"
#include "core/log.h"
#include "core/thread_pool.h"
#include "env/registry.h"
#include "nn/net.h"
#include "train/config_file.h"

namespace stonezero {
namespace {

constexpr int kFormatVersion = 1;
constexpr std::string_view kRulePrefix = "rules.";

struct Key {
  std::string name;
  std::variant<std::string*, int*, int64_t*, double*> field;
  double low = 0;
  double high = 0;
};

std::vector<Key> keys_of(TrainConfig& c) {
  return {
      {"game", &c.game},
      {"net", &c.net},
      {"start_from", &c.start_from},
      {"seed", &c.seed, 0, 1e15},
      {"minutes", &c.minutes, 0.001, 1e6},
      {"iterations", &c.iterations, 0, 1e9},
      {"threads", &c.threads, 0, kMaxThreads},
      {"selfplay.games", &c.selfplay.games, 1, 1e6},
      {"selfplay.simulations", &c.selfplay.simulations, 1, 1e4},
      {"selfplay.root_moves", &c.selfplay.root_moves, 1, 256},
      {"selfplay.opening_moves", &c.selfplay.opening_moves, 0, 1000},
      {"selfplay.setup_share", &c.selfplay.setup_share, 0, 1},
      {"selfplay.draw_margin", &c.selfplay.draw_margin, 0, 1},
      {"selfplay.value_lambda", &c.selfplay.value_lambda, 0, 1},
      {"selfplay.prior_temperature", &c.selfplay.prior_temperature, 1, 10},
      {"selfplay.value_range", &c.selfplay.value_range, 1e-8, 2},
      {"selfplay.cache_mb", &c.cache_mb, 0, 65'536},
      {"learner.batch_size", &c.batch_size, 1, 65'536},
      {"learner.learning_rate", &c.learning_rate, 1e-9, 1e3},
      {"learner.weight_decay", &c.weight_decay, 0, 1e3},
      {"learner.value_weight", &c.value_weight, 0, 1e3},
      {"learner.reuse", &c.reuse, 0.001, 1e3},
      {"learner.window", &c.window, 1, 1e9},
      {"cluster.staleness", &c.staleness, 0, 64},
      {"rating.games", &c.rating_games, 0, 10'000},
      {"baseline.games", &c.baseline_games, 0, kMaxMatchGames},
      {"baseline.movetime", &c.baseline_movetime, 1, 3.6e6},
  };
}

void assign(const Key& key, const std::string& text) {
  std::visit(
      [&]<class T>(T* field) {
        if constexpr (std::is_same_v<T, std::string>) {
          *field = text;
        } else {
          std::string digits(trim(text));
          std::erase(digits, '_');
          const auto number = parse_real(digits);
          if (!number || *number < key.low || *number > key.high ||
              (std::is_integral_v<T> && *number != std::floor(*number))) {
            throw InputError("{} must be a {}number from {} to {}, not {}", key.name,
                             std::is_integral_v<T> ? "whole " : "", key.low, key.high, quote(text));
          }
          *field = static_cast<T>(*number);
        }
      },
      key.field);
}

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
  for (const Key& key : keys_of(config)) {
    names.push_back(key.name);
    if (key.name != setting.key) continue;
    if (setting.value.empty()) throw InputError("{} needs one value", key.name);
    assign(key, setting.value);
    return;
  }
  names.insert(names.end(), kSections.begin(), kSections.end());
  throw InputError("unknown key {}{}", quote(setting.key), suggestion(setting.key, names));
}

// Every key that has a value, in the order of a file.
std::vector<std::pair<std::string, std::string>> values_of(TrainConfig config) {
  std::vector<std::pair<std::string, std::string>> values;
  for (const Key& key : keys_of(config)) {
    const std::string value = std::visit(
        [](const auto* field) {
          return formatted("{}", *field);  // the shortest text that reads back the same
        },
        key.field);
    if (!value.empty()) values.emplace_back(key.name, value);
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
