#pragma once

#include "agent/played/played_game.h"

namespace stonezero {

// A bot's view of the game's last position, for a review: the first player's `score` and `chances`,
// the `best` and the `legal` moves, and a `mark` for the move that led there. `analysis` is as
// analysis_json gives it, and null if the position is final. `before` is the outlook one move
// earlier, and null if no mark is wanted. A game that is no duel has each seat's `payoffs` in place
// of the score and the chances. Where an outcome is due, no move is best.
Json outlook_json(const PlayedGame& played, const Json& analysis, const Json& before);

}  // namespace stonezero
