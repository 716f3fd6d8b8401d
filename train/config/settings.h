// A run's settings, and the table that describes them.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "env/game.h"
#include "selfplay/settings.h"

namespace stonezero {

constexpr std::string_view kAutoNet = "auto";
constexpr std::string_view kModuleNet = "module";  // a torch module in the Python that trains

// A stored config states every key, so the defaults affect only new runs.
struct TrainConfig {
  std::string game;
  std::string game_fingerprint;
  std::string game_edition;
  RuleOptions rules;
  std::string net = std::string(kAutoNet);
  std::string start_from;
  int64_t seed = 1;
  double minutes = 5;
  int iterations = 0;
  int threads = 0;
  int sized_for_cores = 0;  // spent when a new run's config is resolved, and never stored

  SelfPlayConfig selfplay;
  std::string positions_file;  // run_training reads it into selfplay.positions

  int batch_size = 1024;
  double learning_rate = 0.004;
  double weight_decay = 0.05;
  double value_weight = 1;
  double owner_weight = 1;
  double block_share = 0;
  double reuse = 2;
  int window = 0;

  int staleness = 1;

  int rating_games = 400;
  int rating_every = 0;
  int baseline_games = 200;
  int baseline_movetime = 10;

  bool keep_models = false;
  bool keep_shards = false;

  std::string game_file;  // the path that the user named, if any; it is never stored
};

// In the order of a stored config, under dotted names. The rows point into `config`.
std::vector<Setting> train_settings(TrainConfig& config);

// Those that the run's threads can keep busy on this machine.
int cores_used(const TrainConfig& config);

// The config's game under its rules. It compiles nothing.
std::shared_ptr<const Game> game_of(const TrainConfig& config);

}  // namespace stonezero
