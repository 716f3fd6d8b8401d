// Moves in the Go Text Protocol's words.
#pragma once

#include <optional>
#include <string>

#include "env/game.h"

namespace stonezero {

// Throws an InputError unless the game only places stones of one kind, or passes.
void check_suits_gtp(const Game& game);

// Files are letters, which skip I on square cells, as in Go, and do not on hexagons, as in Hex.
std::string vertex_text(const Game& game, int file, int rank);
std::string vertex_of(const Game& game, StateRef state, Action action);  // or "pass"

// The legal action of that vertex, in any letter case.
std::optional<Action> action_at(const Game& game, StateRef state, std::string_view vertex);

}  // namespace stonezero
