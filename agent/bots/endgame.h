// Corrections to a search's choice, where the end of the game is near enough to see exactly.
#pragma once

#include "agent/bots/agent.h"
#include "core/stopwatch.h"
#include "env/game.h"

namespace stonezero {

// A search of fewer nodes is meant to be weak, and may let a win in one through.
constexpr int64_t kCarefulNodes = 32;

// Makes `action` the choice, with what the search knows of it.
void prefer(Action action, Analysis& analysis);

// `line` ends the game with that result, and its first action becomes the choice.
void prove(Result result, std::vector<Action> line, Analysis& analysis);

// Whether there is a proof that the line does not show, as after another action was preferred.
bool line_falls_short(const Game& game, State state, const Analysis& analysis);

// Takes a win at once, or a quicker one than the search has proven.
void take_quickest_win(const Game& game, const State& state, Analysis& analysis);

// Replaces a choice that lets the opponent win in their next turn, if any action stops that. In a
// position that looks lost it goes on, with what is left of the budget, to the longest defence.
// In a very wide game it looks only as far as kMostTurnPositions allows.
void hold_out(const Game& game, const State& state, const Budget& budget, const Stopwatch& clock,
              Analysis& analysis);

}  // namespace stonezero
