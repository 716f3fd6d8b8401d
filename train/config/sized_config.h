#pragma once

#include "train/config/config_file.h"
#include "train/config/game_profile.h"
#include "train/config/settings.h"

namespace stonezero {

// The defaults for a game file, which has no config of its own. They depend on the game, its rule
// options and the family of `net` alone. docs/configuration.md gives the rules. Their `net` is
// `auto` for an MLP.
TrainConfig sized_config(const Game& game, const GameProfile& profile,
                         std::string_view net = kAutoNet);

// A cell net's defaults, changed for a run that repays depth.
TrainConfig sized_for_depth(TrainConfig config);

// Those defaults suit this many cores.
constexpr int kUsualCores = 4;

// What a run's games and batches are multiplied by, if they suit `sized_for` cores.
constexpr int kLargestScale = 16;
int scale_for_cores(int cores, int sized_for);

// The same for a torch module, which is slow, and called once for a leaf of every game in play.
TrainConfig sized_for_module(const GameProfile& profile, TrainConfig config);
bool gives_way_to_module(const Override& setting);  // of a built-in game's own config file

}  // namespace stonezero
