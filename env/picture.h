#pragma once

#include "env/game.h"
#include "env/rules/picture.h"

namespace stonezero {

// The board in letters, with coordinates, and the summary below.
inline std::string picture(const Game& game, StateRef state, const StonePainter& paint = {}) {
  const BoardStyle style = game.style();
  const std::string_view legend = game.info().legend;
  return picture(style, game.view(state), legend.empty() ? usual_legend(style) : legend, paint);
}

}  // namespace stonezero
