// What `net: auto` stands for. docs/configuration.md gives the rules.
#pragma once

#include <string>
#include <string_view>

#include "train/config/game_profile.h"
#include "train/config/settings.h"

namespace stonezero {

bool is_auto_net(std::string_view text);
bool is_cell_net(std::string_view text);
bool is_module_net(std::string_view text);

// Whether a new run of a game file gets a cell net, given the text of its `net`.
bool gets_cell_net(const GameInfo& info, const GameProfile& profile, std::string_view net);

// Whether the run is long enough for a deeper one, and for the settings that suit that.
bool repays_depth(const GameInfo& info, const GameProfile& profile, const TrainConfig& config);

// The MLP for a new run with the config's length and cores.
std::string auto_mlp(const GameInfo& info, const GameProfile& profile, const TrainConfig& config);

}  // namespace stonezero
