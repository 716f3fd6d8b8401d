#pragma once

#include <iosfwd>

#include "agent/bots/bot.h"

namespace stonezero {

// Speaks the Go Text Protocol until `quit` or the end of the input. See docs/gtp.md.
void serve_gtp(const Game& game, const Bot& bot, const Budget& budget, std::istream& in,
               std::ostream& out);

}  // namespace stonezero
