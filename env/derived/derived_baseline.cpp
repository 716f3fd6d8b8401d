// Alpha-beta over a game file's heuristic. Its plain rules cost far more than the calls to them.
#include <algorithm>

#include "env/baseline/alphabeta.h"
#include "env/derived/derived_game.h"
#include "env/rules/description.h"

namespace stonezero {
namespace {

constexpr int kUsualMoves = 512;  // a search keeps a list of moves for every ply

template <int MaxLegal>
class SearchedRules {
 public:
  struct Position {
    State state;
    Status status;
  };
  static constexpr int kActions = ActionSpace::kMostActions;
  static constexpr int kMaxLegal = MaxLegal;

  explicit SearchedRules(const DerivedGame& game) : game_(&game) {}

  Position open(StateRef state) const { return {state, game_->book().status(state)}; }
  static uint64_t key(const Position& position) { return state_key(position.state); }
  static Player player(const Position& position) { return position.status.player; }
  static Result result(const Position& position) { return position.status.result; }
  int legal_actions(const Position& position, Action* out) const {
    return game_->list_actions(position.state, position.status.player, out);
  }
  static int tactical_actions(const Position& /*position*/, Action* /*out*/) { return 0; }

  Position play(Position position, Action action) const {
    game_->play(only_mutable(position.state), {&action, 1});
    position.status = game_->book().status(position.state);
    return position;
  }

  int heuristic(const Position& position) const {
    constexpr int kLargest = Baseline::kDecided - 1;
    return std::clamp(game_->book().heuristic(position.state), -kLargest, kLargest);
  }

 private:
  const DerivedGame* game_;
};

}  // namespace

std::unique_ptr<Baseline> DerivedGame::make_baseline() const {
  if (!has_heuristic()) {
    throw InputError("alphabeta needs a `heuristic`, and {} has none; use mcts", info().name);
  }
  if (max_legal_ <= kUsualMoves) {
    return std::make_unique<AlphaBeta<SearchedRules<kUsualMoves>>>(
        SearchedRules<kUsualMoves>(*this));
  }
  return std::make_unique<AlphaBeta<SearchedRules<kMostLegalMoves>>>(
      SearchedRules<kMostLegalMoves>(*this));
}

}  // namespace stonezero
