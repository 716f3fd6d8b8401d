#pragma once

#include "agent/bots/agent.h"
#include "core/json.h"
#include "env/game.h"

namespace stonezero {

// The fields that docs/commands.md lists under `analyze`, but for the time.
Json analysis_json(const Game& game, const State& state, const Analysis& analysis);

}  // namespace stonezero
