#include "train/config.h"

#include <yaml-cpp/yaml.h>

#include <cmath>
#include <iomanip>
#include <map>
#include <variant>

#include "agent/arena.h"
#include "core/error.h"
#include "core/files.h"
#include "core/thread_pool.h"
#include "env/registry.h"
#include "nn/net.h"

namespace stonezero {
namespace {

constexpr size_t kMaxConfigBytes = 1 << 20;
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
      {"selfplay.cache_mb", &c.cache_mb, 0, 65'536},
      {"learner.batch_size", &c.batch_size, 1, 65'536},
      {"learner.learning_rate", &c.learning_rate, 1e-9, 1e3},
      {"learner.weight_decay", &c.weight_decay, 0, 1e3},
      {"learner.value_weight", &c.value_weight, 0, 1e3},
      {"learner.reuse", &c.reuse, 0.001, 1e3},
      {"learner.window", &c.window, 1, 1e9},
      {"baseline.games", &c.baseline_games, 0, kMaxMatchGames},
      {"baseline.movetime", &c.baseline_movetime, 1, 3.6e6},
  };
}

bool is_section(std::string_view name) {
  return name == "rules" || name == "selfplay" || name == "learner" || name == "baseline";
}

// The shortest text that reads back as the same number.
std::string number_text(double number) {
  const std::string text = concat(std::setprecision(15), number);
  return parse_real(text) == number ? text : concat(std::setprecision(17), number);
}

// Adds the mapping's values, under dotted keys.
void flatten(const YAML::Node& mapping, const std::string& prefix, const std::string& file,
             std::vector<Override>& settings) {
  std::map<std::string, int> lines;
  for (const auto& item : mapping) {
    const int line = item.first.Mark().line + 1;
    const std::string source = concat(file, ":", line);
    const std::string key = prefix + item.first.Scalar();
    if (!lines.emplace(key, line).second) {
      throw InputError(source, ": key ", quote(key), " is repeated from line ", lines[key]);
    }
    if (is_section(key) && (item.second.IsMap() || item.second.IsNull())) {
      flatten(item.second, key + ".", file, settings);
    } else {
      // Anything but a scalar is refused once the key is known to exist.
      settings.push_back({key, item.second.IsScalar() ? item.second.Scalar() : "", source});
    }
  }
}

// The parser's own messages do not name these, and most of them cannot be seen.
std::string_view likely_cause(const std::string& yaml) {
  const auto holds = [&](std::string_view part) { return yaml.find(part) != std::string::npos; };
  if (holds("\n\t")) return "; indent with spaces, not tabs";
  if (holds("\xC2\xA0")) return "; replace its non-breaking spaces with plain ones";
  if (holds("```")) return "; remove the ``` lines";
  if (holds("\r") && !holds("\n")) return "; save it with LF or CRLF line ends, not CR";
  return "";
}

std::vector<Override> read_settings(const std::string& yaml, const std::string& file) {
  std::vector<Override> settings;
  try {
    std::vector<YAML::Node> documents = YAML::LoadAll(yaml);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() != 1 || !documents[0].IsMap()) {
      throw InputError(file, ": a config is one YAML mapping, with lines such as 'game: stones'",
                       likely_cause(yaml));
    }
    flatten(documents[0], "", file, settings);
  } catch (const YAML::Exception& error) {
    throw InputError(file, ":", error.mark.line + 1, ": not valid YAML: ", error.msg,
                     likely_cause(yaml));
  }
  return settings;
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
            throw InputError(key.name, " must be a ", std::is_integral_v<T> ? "whole " : "",
                             "number from ", number_text(key.low), " to ", number_text(key.high),
                             ", not ", quote(text));
          }
          *field = static_cast<T>(*number);
        }
      },
      key.field);
}

void apply(const Override& setting, TrainConfig& config) {
  if (is_section(setting.key)) throw InputError(setting.key, " holds keys, not a value");
  if (setting.key == "format_version") {
    if (setting.value == concat(kFormatVersion)) return;
    throw InputError("format_version is ", quote(setting.value), " and this release reads ",
                     kFormatVersion, "; a newer StoneZero may open it");
  }
  if (setting.key.starts_with(kRulePrefix)) {
    config.rules[setting.key.substr(kRulePrefix.size())] = setting.value;
    return;
  }
  std::vector<std::string> names;
  for (const Key& key : keys_of(config)) {
    names.push_back(key.name);
    if (key.name != setting.key) continue;
    if (setting.value.empty()) throw InputError(key.name, " needs one value");
    assign(key, setting.value);
    return;
  }
  names.insert(names.end(), {"rules", "selfplay", "learner", "baseline"});
  throw InputError("unknown key ", quote(setting.key), suggestion(setting.key, names));
}

}  // namespace

TrainConfig parse_config(const std::string& yaml, const std::string& file_name,
                         const std::vector<Override>& overrides) {
  std::vector<Override> settings = read_settings(yaml, file_name);
  settings.insert(settings.end(), overrides.begin(), overrides.end());

  TrainConfig config;
  std::map<std::string, std::string> sources;
  const auto blaming = [&](const std::string& key, const auto& work) {
    try {
      work();
    } catch (const InputError& error) {
      throw InputError(sources[key], ": ", error.what());
    }
  };
  for (const Override& setting : settings) {
    sources[setting.key] = setting.source;
    blaming(setting.key, [&] { apply(setting, config); });
  }

  if (config.game.empty()) throw InputError(file_name, ": the key 'game' is missing");
  blaming("game", [&] { make_game(config.game); });
  for (const auto& rule : config.rules) {
    blaming(concat(kRulePrefix, rule.first), [&] { make_game(config.game, {rule}); });
  }
  const auto game = make_game(config.game, config.rules);
  config.game = game->info().name;
  config.rules = game->rules();
  blaming("net", [&] { config.net = NetShape::parse(config.net, game->info()).text(); });
  return config;
}

TrainConfig load_config(const std::filesystem::path& path, const std::vector<Override>& overrides) {
  return parse_config(read_file(path, kMaxConfigBytes), path.string(), overrides);
}

std::string config_text(const TrainConfig& config) {
  YAML::Node root;
  root["format_version"] = kFormatVersion;
  TrainConfig copy = config;  // the key table needs fields that it could write
  for (const Key& key : keys_of(copy)) {
    const std::string value = std::visit(
        []<class T>(const T* field) {
          if constexpr (std::is_same_v<T, double>) return number_text(*field);
          return concat(*field);
        },
        key.field);
    const size_t dot = key.name.find('.');
    if (dot == std::string::npos) {
      root[key.name] = value;
    } else {
      root[key.name.substr(0, dot)][key.name.substr(dot + 1)] = value;
    }
  }
  for (const auto& [name, value] : config.rules) root["rules"][name] = value;
  return YAML::Dump(root) + "\n";
}

}  // namespace stonezero
