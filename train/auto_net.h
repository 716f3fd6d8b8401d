#pragma once

#include <string>
#include <string_view>

#include "train/settings.h"

namespace stonezero {

bool is_auto_net(std::string_view text);

// The net for a new run of this game, with the config's length and cores.
std::string auto_net(const Game& game, const TrainConfig& config);

}  // namespace stonezero
