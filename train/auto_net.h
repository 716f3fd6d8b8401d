#pragma once

#include <string>
#include <string_view>

#include "train/settings.h"

namespace stonezero {

bool is_auto_net(std::string_view text);
bool is_cell_net(std::string_view text);

// Whether a new run of this game gets a cell net, given the text of its `net`.
bool gets_cell_net(const Game& game, std::string_view net);

// Whether the run is long enough for a deeper one, and for the settings that suit that.
bool repays_depth(const Game& game, const TrainConfig& config);

// The net for a new run of this game, with the config's length and cores.
std::string auto_net(const Game& game, const TrainConfig& config);

}  // namespace stonezero
