// A game's view as JSON, for Python and the page. env/rules/view.h describes the fields.
#pragma once

#include "core/json.h"
#include "env/game.h"

namespace stonezero {

Json board_json(const Game& game);
Json view_json(const Game& game, StateRef state);
Json path_json(const Game& game, StateRef state, Action legal_action);
// Of the legal moves, in ASCII order. An outcome has its `probability`.
Json paths_json(const Game& game, StateRef state);

// The view with its text, player and result, as the page takes a position. Where the text is not
// the whole state, `history` is.
Json position_json(const Game& game, StateRef state);
// The same after an action, which is its `last`.
Json position_json_after(const Game& game, const State& state, Action legal_action);

}  // namespace stonezero
