#include "agent/arena/openings.h"

#include <cmath>
#include <set>

#include "search/solver/solver.h"

namespace stonezero {
namespace {

constexpr uint64_t kEnoughOpenings = 2000;
constexpr int kLongestDefaultOpening = 8;
constexpr int kTriesForANewOpening = 20;

int default_length(const Game& game, StateRef start) {
  int length = 1;
  while (length < kLongestDefaultOpening && game.perft(start, length) < kEnoughOpenings) ++length;
  return length;
}

// Whether the choices along one random game multiply to a tree that the solver might finish.
bool tree_looks_small(const Game& game, Random& random) {
  constexpr double kSmallTreeDigits = 16;
  double digits = 0;
  State state = game.initial_state();
  for (int ply = 0; ply < Solver::kLongestLine && digits <= kSmallTreeDigits; ++ply) {
    if (game.status(state).over()) return true;
    digits += std::log10(game.legal_actions(state).size());
    state = game.after(state, game.random_action(state, random));
  }
  return false;
}

// A game whose tree is far too large to solve is searched only for a quick forced win.
int64_t solver_positions(const Game& game) {
  constexpr int kPlayouts = 16;  // a large game's random games may be short too
  Random random(0);
  for (int i = 0; i < kPlayouts; ++i) {
    if (!tree_looks_small(game, random)) return 50'000;
  }
  return 2'000'000;
}

// As Game::random_opening, with the actions put in `line`. Each keeps any `proven` result.
State opening_from(const Game& game, State state, int actions, Solver& solver, Result proven,
                   Random& random, std::vector<Action>& line) {
  const bool sound = proven != Result::kNone;
  line.clear();
  for (int i = 0; i < actions; ++i) {
    const Action action =
        sound ? solver.keeping_action(state, proven, random) : game.random_action(state, random);
    const State next = game.after(state, action);
    if (game.status(next).over()) break;
    line.push_back(action);
    state = next;
  }
  return sound ? state : game.without_history(state);
}

}  // namespace

States pick_openings(const Game& game, StateSpan starts, int moves, int pairs, uint64_t seed,
                     std::vector<std::vector<Action>>* lines) {
  const State new_game = game.initial_state();
  // Dice vary the games by themselves, and a solo game is scored from its true start.
  const bool varies = !game.info().chance && game.info().seats > 1;
  const bool free_length = moves < 0 && starts.empty() && varies;
  int length = free_length ? default_length(game, new_game) : std::max(moves, 0);
  if (starts.empty()) starts = only(new_game);

  Solver solver(game);
  Result proven = Result::kNone;
  if (free_length && moves == kSoundOpenings && game.info().is_duel()) {
    solver.allow({.nodes = solver_positions(game)});
    proven = solver.solve(new_game);
  }

  Random random(seed);
  States openings;
  std::set<uint64_t> seen;
  std::vector<Action> line;
  for (int pair = 0; pair < pairs; ++pair) {
    State opening;
    bool fresh = false;
    for (int tries = 0; tries < kTriesForANewOpening && !fresh; ++tries) {
      opening =
          opening_from(game, starts[pair % starts.size()], length, solver, proven, random, line);
      fresh = seen.insert(hash_of(opening)).second;
    }
    openings.push_back(opening);
    if (lines != nullptr) lines->push_back(line);
    // The openings of this length are used up, and a repeat would count the same games again.
    if (!fresh && free_length && length < kLongestDefaultOpening) ++length;
  }
  return openings;
}

}  // namespace stonezero
