#pragma once

#include "env/game.h"
#include "env/rules/picture.h"

namespace stonezero {

// The board in letters, with coordinates, and the summary below.
inline std::string picture(const Game& game, const View& view, const StonePainter& paint = {},
                           const std::vector<std::string>& marked = {}) {
  const BoardStyle style = game.style();
  const std::string_view legend = game.info().legend;
  return picture(style, view, legend.empty() ? usual_legend(style) : legend, paint, marked);
}

inline std::string picture(const Game& game, StateRef state) {
  return picture(game, game.view(state));
}

}  // namespace stonezero
