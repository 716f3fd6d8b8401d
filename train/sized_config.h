#pragma once

#include "train/settings.h"

namespace stonezero {

// The defaults for a game file, which has no config of its own. They depend on the game and its
// rule options alone, never on the machine. docs/configuration.md gives the rules.
TrainConfig sized_config(const Game& game);

}  // namespace stonezero
