#include "agent/gtp/vertex.h"

#include "env/rules/rule_book.h"

namespace stonezero {

void check_suits_gtp(const Game& game) {
  constexpr int kMostFiles = 25;
  const GameInfo& info = game.info();
  if (!info.is_duel())
    throw InputError("GTP is for two players and no chance, unlike {}; use UGI", info.name);
  if (info.stone_planes == 2 && info.files <= kMostFiles && !game.fingerprint().empty() &&
      (game.book().table().forms & abi::kSteps) == 0 && game.book().pile_layers() == 0) {
    return;
  }
  throw InputError(
      "GTP is for a game file that only places stones of one kind, and {} is not one; use UGI",
      info.name);
}

std::string vertex_text(const Game& game, int file, int rank) {
  const int skipped = !game.info().hexagonal && file >= 'I' - 'A' ? 1 : 0;
  return formatted("{}{}", static_cast<char>('A' + file + skipped), rank + 1);
}

std::string vertex_of(const Game& game, StateRef state, Action action) {
  const abi::Move move = game.move(state, action);
  return move.form == abi::kNames ? game.move_text(state, action)
                                  : vertex_text(game, move.to_file, move.to_rank);
}

std::optional<Action> action_at(const Game& game, StateRef state, std::string_view vertex) {
  for (const Action action : game.legal_actions(state)) {
    if (lower(vertex_of(game, state, action)) == lower(vertex)) return action;
  }
  return std::nullopt;
}

}  // namespace stonezero
