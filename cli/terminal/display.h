// Boards, verdicts and match results, as text for people.
#pragma once

#include <string>
#include <vector>

#include "agent/arena/arena.h"
#include "agent/bots/agent.h"
#include "env/game.h"

namespace stonezero {

// Whether standard output is a terminal that can redraw a line, and its width.
bool on_terminal();
size_t terminal_width();

// In colour on a terminal. The `marked` squares are in brackets.
std::string board_picture(const Game& game, const View& view,
                          const std::vector<std::string>& marked = {});

std::string result_text(const Game& game, Result result);
std::string result_text(const Game& game, Result result, StateRef end);  // or a solo game's score

std::string payoff_text(double payoff);  // 20480, or 3.52
// "Red 50.1%, Blue 49.9%", or "a payoff of 3.52"
std::string payoffs_text(const Game& game, std::span<const double> payoffs);

// What the analysis says of the mover's prospects; empty if nothing.
std::string verdict_text(const Game& game, const State& state, const Analysis& analysis);

std::string elo_text(double gap);  // +449
std::string rating_text(const Rating& rating);

// "+90 =6 -4: 93.0% (95% interval 86.9% to 96.4%), Elo +449 (+329 to +571)"
std::string match_text(const MatchResult& match);

// The words after `lead`, in lines that fit the terminal.
std::string wrap(const std::string& lead, const std::vector<std::string>& items);

}  // namespace stonezero
