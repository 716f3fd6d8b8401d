#include "train/sized_config.h"

#include <algorithm>
#include <cmath>

#include "env/rules/rule_book.h"
#include "train/game_profile.h"

namespace stonezero {
namespace {

constexpr double kMegabyte = 1 << 20;
// The built-in games' tuned runs have about this many samples in an iteration and in the window.
constexpr double kShardSamples = 32'000;
constexpr double kWindowSamples = 150'000;
// The samples of one game share its result, so a window of few games overfits the value.
constexpr double kWindowGames = 1500;
constexpr double kMostShardBytes = 96 * kMegabyte;
constexpr double kMostWindowBytes = 384 * kMegabyte;

int rounded(double value, int step, int least, int most) {
  return static_cast<int>(std::clamp<double>(step * std::round(value / step), least, most));
}

// Every step updates the whole first layer and policy head, so very large ones are made narrower.
std::string net_for(const GameInfo& info, const GameProfile& profile) {
  const int first = info.features > 8192 ? 128 : 256;
  int last = profile.legal > 64 ? 128 : 64;
  if (info.actions > 8192) last = info.actions > 32'768 ? 32 : 64;
  return formatted("mlp:{}-{}", first, last);
}

int minutes_for(const GameProfile& profile) {
  const double tree_digits = profile.length * std::log10(std::max(1.0, profile.legal));
  if (tree_digits < 10) return 1;
  return tree_digits < 25 ? 3 : 5;
}

}  // namespace

TrainConfig sized_config(const Game& game) {
  const GameProfile profile(game);
  TrainConfig config;
  config.net = net_for(game.info(), profile);
  config.minutes = minutes_for(profile);

  SelfPlayConfig& selfplay = config.selfplay;
  const double shard = std::min(kShardSamples, kMostShardBytes / profile.sample_bytes);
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

  const double window = std::min(std::max(kWindowSamples, kWindowGames * profile.length),
                                 kMostWindowBytes / profile.sample_bytes);
  config.window = rounded(window, 10'000, 10'000, 1'000'000);
  return config;
}

}  // namespace stonezero
