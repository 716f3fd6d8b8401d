#pragma once

#include <iosfwd>

#include "agent/bots/bot.h"

namespace stonezero {

// Speaks the Universal Game Interface until `quit` or the end of the input. See docs/ugi.md.
void serve_ugi(const Game& game, const Bot& bot, std::istream& in, std::ostream& out);

}  // namespace stonezero
