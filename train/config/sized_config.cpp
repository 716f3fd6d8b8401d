#include "train/config/sized_config.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "env/rules/rule_book.h"
#include "train/config/auto_net.h"

namespace stonezero {
namespace {

constexpr double kMegabyte = 1 << 20;
// The built-in games' tuned runs have about this many samples in an iteration.
constexpr double kShardSamples = 16'000;
constexpr double kShardGames = 64;  // a thread's batch
constexpr double kMostShardBytes = 96 * kMegabyte;
constexpr int kMostModuleSimulations = 16;
constexpr int kMostModuleRootMoves = 8;

int rounded(double value, int step, int least, int most) {
  return static_cast<int>(std::clamp<double>(step * std::round(value / step), least, most));
}

int minutes_for(const GameProfile& profile) {
  const double tree_digits = profile.length * std::log10(std::max(1.0, profile.legal));
  if (tree_digits < 10) return 1;
  return tree_digits < 25 ? 3 : 5;
}

// Each square of a sample teaches it, so it learns most from many small steps on fresh games.
void size_for_cell_net(const GameProfile& profile, TrainConfig& config) {
  config.net = "cell:3x32";
  config.selfplay.games = 16;
  config.selfplay.simulations = 16;
  config.selfplay.root_moves = 8;
  config.selfplay.opening_moves = rounded(profile.length / 3, 1, 2, 1000);
  config.selfplay.value_lambda = 0.95;
  config.batch_size = 64;
  config.learning_rate = 0.008;
  config.weight_decay = 0.02;
  config.value_weight = 2;
  config.block_share = 0.3;
  config.reuse = 2;
  // Where no stone is ever lost, a final owner is either plain to see or mostly luck.
  config.owner_weight = profile.captures ? 6 : 1;
}

// Dice hide all but the next few moves, so a deep search does not pay. A result is mostly luck, so
// there is little to learn at first, and at the usual rate the net's units would switch off.
void size_for_chance(const Game& game, const GameProfile& profile, TrainConfig& config) {
  SelfPlayConfig& selfplay = config.selfplay;
  const bool solo = game.info().seats == 1;
  const bool narrow = profile.legal < 4;
  selfplay.games = std::max(32, rounded(selfplay.games / 2.0, 16, 16, 2048));
  selfplay.root_moves = narrow ? 4 : std::max(6, selfplay.root_moves);
  selfplay.simulations = narrow ? 4 : std::max(16, 2 * selfplay.root_moves);
  selfplay.value_lambda = solo ? 0.98 : 0.9;
  selfplay.value_range = narrow ? 0.1 : 0.03;
  if (solo) selfplay.value_range = 0.01;
  // With so few choices, self-play never reaches much that another opponent would lead it to.
  if (narrow && !solo) selfplay.setup_share = std::max(selfplay.setup_share, 0.25);
  config.batch_size = game.info().features > 4096 ? 512 : 256;  // each step updates them all
  config.learning_rate = 0.0015;
  config.value_weight = 4;
  config.reuse = 1;
  if (solo) config.baseline_movetime = 1;  // good play can make its games very long
}

}  // namespace

int scale_for_cores(int cores, int sized_for) {
  return sized_for == 0 ? 1 : std::clamp(cores / sized_for, 1, kLargestScale);
}

TrainConfig sized_config(const Game& game, const GameProfile& profile, std::string_view net) {
  TrainConfig config;
  config.minutes = minutes_for(profile);

  SelfPlayConfig& selfplay = config.selfplay;
  const double shard = std::min(std::max(kShardSamples, kShardGames * profile.length),
                                kMostShardBytes / profile.sample_bytes);
  selfplay.games = rounded(shard / profile.length, 16, 16, 2048);
  selfplay.root_moves = profile.legal < 10 ? 4 : 8;
  if (profile.legal > 64) selfplay.root_moves = 16;
  selfplay.opening_moves = rounded(profile.length / 6, 1, 2, 20);
  // Where careful play draws, these give it something to learn, as in configs/fal-dachai.yaml.
  if (game.book().table().random_setup != nullptr) selfplay.setup_share = 0.5;
  if (game.info().draws_have_margins) {
    selfplay.draw_margin = 1;
    selfplay.prior_temperature = 1.2;
    selfplay.value_range = 0.1;
  }
  config.batch_size = 512;
  config.learning_rate = 0.003;
  config.reuse = 4;  // plain rules make games dearer than the built-in ones
  if (game.info().chance) size_for_chance(game, profile, config);
  if (gets_cell_net(game.info(), profile, net)) size_for_cell_net(profile, config);
  return config;
}

TrainConfig sized_for_depth(TrainConfig config) {
  config.net = "cell:6x32";
  config.selfplay.simulations = 24;
  config.selfplay.opening_moves = std::max(2, config.selfplay.opening_moves / 2);
  config.batch_size = 128;
  config.reuse = 3;
  return config;
}

TrainConfig sized_for_module(const GameProfile& profile, TrainConfig config) {
  constexpr double kModuleShardSamples = 4000;
  config.selfplay.games = rounded(kModuleShardSamples / profile.length, 16, 32, 256);
  config.selfplay.simulations = std::min(config.selfplay.simulations, kMostModuleSimulations);
  config.selfplay.root_moves = std::min(config.selfplay.root_moves, kMostModuleRootMoves);
  config.batch_size = 128;
  config.learning_rate = 0.002;
  config.reuse = 4;
  config.rating_games = 32;
  config.baseline_games = 0;
  return config;
}

bool gives_way_to_module(const Override& setting) {
  const std::string& key = setting.key;
  if (key == "selfplay.simulations") return parse_integer(setting.value) > kMostModuleSimulations;
  if (key == "selfplay.root_moves") return parse_integer(setting.value) > kMostModuleRootMoves;
  return key.starts_with("learner.") || key == "selfplay.games" || key == "sized_for_cores";
}

}  // namespace stonezero
