#pragma once

#include "agent/bots/agent.h"
#include "env/game.h"

namespace stonezero {

// The agent's analysis of an unfinished game. If it has searched and proven nothing, a short run of
// the solver may add a proof.
Analysis analysis_of(const Game& game, Agent& agent, const State& state, const Budget& budget);

}  // namespace stonezero
