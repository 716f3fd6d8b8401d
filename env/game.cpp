#include "env/game.h"

#include "env/rules/rule_book.h"

namespace stonezero {

bool Game::has_heuristic() const { return info().is_duel() && book().table().heuristic != nullptr; }

Edit Game::edit_since(const GameId& stored) const try {
  const auto now = with_rules(stored.rules);
  return Edit::between(stored.edition, now->edition(), now->fingerprint() == stored.fingerprint);
} catch (const InputError&) {
  return {.code = true, .rules = true};  // it no longer has those options
}

void Game::check_notation(const GameId& stored) const {
  if (stored.fingerprint.empty() || !edit_since(stored).notation) return;
  throw InputError(
      "the notation of {} was edited since this was stored, as by renaming a player; it needs the "
      "game file as it was",
      info().name);
}

}  // namespace stonezero
