#pragma once

#include "env/game.h"
#include "env/rules/picture.h"

namespace stonezero {

// The board in letters, with coordinates, and the summary below.
inline std::string picture(const Game& game, const View& view, const StonePainter& paint = {},
                           const std::vector<std::string>& marked = {}) {
  return picture(game.style(), view, game.info().legend, paint, marked);
}

inline std::string picture(const Game& game, StateRef state) {
  return picture(game, game.view(state));
}

}  // namespace stonezero
