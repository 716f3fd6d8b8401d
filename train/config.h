#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "env/rule_options.h"
#include "selfplay/selfplay.h"

namespace stonezero {

// docs/configuration.md explains each field. These defaults are part of the config format.
struct TrainConfig {
  std::string game;
  RuleOptions rules;
  std::string net = "mlp:256-64";
  std::string start_from;  // a model's path, or empty
  int64_t seed = 1;
  double minutes = 5;
  int iterations = 0;
  int threads = 0;

  SelfPlayConfig selfplay;
  int cache_mb = EvaluationCache::kDefaultMegabytes;

  int batch_size = 1024;
  double learning_rate = 0.004;
  double weight_decay = 0.05;
  double value_weight = 1;
  double reuse = 2;
  int window = 400'000;

  int staleness = 1;

  int rating_games = 400;
  int baseline_games = 200;
  int baseline_movetime = 10;
};

// A value given on the command line. `source` is how a message should name it.
struct Override {
  std::string key;
  std::string value;
  std::string source;
};

// Reads and checks a config; the overrides win, in order. In the result, the game's name, its
// rules and the net are in their full spelling. Throws an InputError that names the file, the
// line and the key.
TrainConfig load_config(const std::filesystem::path& path, const std::vector<Override>& overrides);
TrainConfig resolve_config(std::vector<Override> settings, const std::string& file_name,
                           const std::vector<Override>& overrides);
TrainConfig parse_config(const std::string& yaml, const std::string& file_name,
                         const std::vector<Override>& overrides);

// The config of a run that goes on: the stored one, with the overrides. `stated`, if not empty, is
// the file that the user named, and must agree with it. Throws an InputError that names the key.
TrainConfig resumed_config(const std::filesystem::path& stored, const std::filesystem::path& stated,
                           const std::vector<Override>& overrides);

// Every key, as YAML that parse_config reads back to the same config.
std::string config_text(const TrainConfig& config);

}  // namespace stonezero
